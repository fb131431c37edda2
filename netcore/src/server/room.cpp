#include "server/room.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "server/message_router.hpp"

namespace netcore::detail {
namespace {

using Kind = ServerEvent::Kind;

// For a finished room's last frame to reach everyone.
constexpr Duration closing_delay = std::chrono::seconds{1};

}  // namespace

Room::Room(Start start, LobbyPolicy lobby, FeedSender::Scratch& scratch, Reporter& reporter)
    : simulation_{std::move(start.simulation)},
      config_{std::move(start.config)},
      keys_{start.keys},
      lobby_{std::move(lobby)},
      outbox_{std::move(start.outbox)},
      journal_{std::move(start.journal)},
      run_{start.run},
      reporter_{&reporter},
      seats_{*simulation_, keys_},
      members_{*simulation_, scratch, reporter.stats},
      scheduler_{info().tick_period(), start.phase},
      migrates_{start.migrates} {
  if (const Keyframe* keyframe = simulation_->keyframe_to_store()) stored_keyframe_ = keyframe->tick;
  if (journal_) journal_->keep(outbox_);
  // The tokens of a saved world's players were for another room.
  for (const auto& seat : seats_.all()) {
    if (!start.resumes) seat->leave();
    seat->muted = std::ranges::count(config_.muted, seat->player()) > 0;
  }
  if (start.arrives) {
    announce(Kind::room_arrived, nullptr, *start.arrives);
  } else {
    announce(start.resumes ? Kind::room_resumed : Kind::room_opened);
  }
}

RoomListing Room::listing() const {
  return {.name = info().name,
          .players = seats_.taken(),
          .size = options().size,
          .spectators = members_.spectators(),
          .tick_rate = info().tick_rate,
          .modes = modes(),
          .locked = config_.lock.has_value(),
          .joinable = !finished_at_ && !simulation_->core().closed,
          .migrates = migrates_};
}

void Room::add_to(ServerStats& stats) const {
  ++stats.rooms;
  stats.log_bytes += simulation_->log().memory();
  stats.seats += seats_.taken();
  stats.spectators += members_.spectators();
  stats.buffered += members_.buffered() + outbox_.size();
  for (const auto& seat : seats_.all()) {
    stats.players += seat->holder() ? 1 : 0;
    stats.buffered += seat->buffered();
  }
}

void Room::set_options(RoomOptions options) {
  options.tick_rate = info().tick_rate;
  const Mode before = modes();
  const bool changes_modes = options.modes != config_.options.modes;
  config_.set_options(lobby_.approve(std::move(options)), keys_);
  if (changes_modes) config_.host_named_modes = config_.options.modes != lobby_.defaults().modes;
  for (const auto& member : members_.all()) {
    if (modes() != before) member->feeds().allow(modes());
  }
  store_config();
}

void Room::set_password(const std::string& password) {
  config_.lock = keys_.lock(password);
  store_config();
}

bool Room::opens_with(const std::string& password) const {
  return !config_.lock || keys_.opens(*config_.lock, password);
}

std::optional<PasswordKey> Room::password_key() const {
  return config_.lock ? keys_.key_of(*config_.lock) : std::nullopt;
}

void Room::store_config() {
  if (!journal_) return;
  const Keyframe* keyframe = simulation_->keyframe_to_store();
  journal_->set_server_data(pack_room({config_, keyframe ? std::optional{*keyframe} : std::nullopt}, lobby_, keys_));
}

void Room::update(Time now) {
  if (scheduler_.begin_update(now)) {
    occupied_at_ = now;
    if (simulation_->core().finished) finished_at_ = now;
    for (const auto& seat : seats_.all()) seat->start_waiting(now);
  }
  guard([&] {
    const bool holds = holds_for_players(now);
    while (open_ && !finished_at_ && !holds && !is_paused() &&
           scheduler_.is_due(simulation_->tick() + 1, now, seats_, options().input_wait)) {
      tick(now);
    }
    if (open_ && finished_at_) queue_messages();  // the program's, as no tick will take them along
  });
  if (finished_at_ && now - *finished_at_ >= closing_delay) close({Reason::finished, "the match has finished"});
  if (!scheduler_.end_update(now)) return;
  for (const auto& member : members_.all()) member->send_again();
}

void Room::tick(Time now) {
  const Time began = netcore::now();
  seal_frame();
  simulation_->step(frame_);
  pass_on_events();
  const std::vector<EmittedEvent>& messages = simulation_->core().messages;
  new_messages_.insert(new_messages_.end(), messages.begin(), messages.end());
  queue_messages();
  if (journal_) journal_->append(frame_, simulation_->world());
  tell_listeners();
  outbox_.forget_changes();
  members_.send_tick(frame_, now);
  send_simulation_messages();

  ServerStats& stats = reporter_->stats;
  ++stats.ticks;
  if (scheduler_.finish_tick(now) && options().input_wait == Duration{}) ++stats.late_ticks;
  stats.tick_times.add(netcore::now() - began);
  if (simulation_->core().finished) {
    finished_at_ = now;
    announce(Kind::room_finished);
  }
  drop_stranded(now);
  expire(now);
}

void Room::seal_frame() {
  frame_.clear();
  for (Bytes& command : server_commands_) frame_.commands.push_back({PlayerId{}, std::move(command)});
  server_commands_.clear();
  seats_.seal(*simulation_, frame_);
  for (const PlayerId id : frame_.leaves) {
    const Player* player = has_handle() ? simulation_->core().roster.find(id) : nullptr;
    if (auto belongings = player ? simulation_->belongings(id) : nullptr)
      leavers.post({*player, std::move(belongings)});
    announce(Kind::player_left, seats_.find(id));
    outbox_.erase(id);
  }
  if (!frame_.leaves.empty()) seats_.remove_leavers();
}

void Room::pass_on_events() {
  // `Rules::has_secrets` sees this coming, unless the game's code was loaded after its lobby opened.
  const bool has_frames_unasked = options().modes == Mode::automatic && includes(modes(), Feed::frame);
  for (const auto* emitted : {&simulation_->core().events, &simulation_->core().messages}) {
    for (const EmittedEvent& event : *emitted) {
      if (has_frames_unasked && is_private(event.presence)) {
        throw std::logic_error{"the frame feed would show an event to those it is not for: set the room's modes"};
      }
      if (has_handle()) events.post({simulation_->tick(), event.payload});
    }
  }
}

// They leave with the next pump, and so after the journal has them.
void Room::queue_messages() {
  if (new_messages_.empty()) return;
  route_messages(std::exchange(new_messages_, {}), *simulation_->world(), seats_, members_, outbox_);
  remove_slow_readers();
}

void Room::remove_slow_readers() {
  const Refusal why{Reason::over_limit, "this client left more than " + std::to_string(max_unread_messages) +
                                            " of the server's messages unread, or more than " +
                                            std::to_string(max_unread_bytes) + " bytes of them"};
  for (const PlayerId player : outbox_.over_limit()) take_seat(player, why);
  const std::vector<std::shared_ptr<Member>> members{members_.all().begin(), members_.all().end()};
  for (const auto& member : members) {
    if (!member->messages().is_over_limit()) continue;
    member->connection().turn_away(member->visit(), why);
    remove(*member);
  }
}

void Room::send_simulation_messages() {
  for (const auto& [to, message] : simulation_->take_outgoing()) {
    for (const auto& member : members_.all()) {
      if (to && *to != member->connection().link()) continue;
      member->connection().send(message);
      if (const auto* verdict = std::get_if<msg::HashesDiffer>(&message)) report_desync(*member, verdict->tick);
    }
  }
  if (const Keyframe* keyframe = simulation_->keyframe_to_store(); keyframe && keyframe->tick != stored_keyframe_) {
    stored_keyframe_ = keyframe->tick;
    store_config();
  }
}

void Room::drop_stranded(Time now) {
  if (simulation_->has_base()) return;
  const auto stranded = std::ranges::find_if(members_.all(), [](auto& one) { return one->feeds().is_stranded(); });
  if (stranded == members_.all().end()) return;
  (*stranded)->connection().turn_away((*stranded)->visit(), no_base_to_join());
  drop(**stranded, now);
}

void Room::expire(Time now) {
  seats_.expire(now, options().seat_expiry);
  if (!seats_.all().empty() || !members_.all().empty()) occupied_at_ = now;
  if (options().room_expiry && now - occupied_at_ > *options().room_expiry) {
    close({Reason::room_closed, "the room stood empty"});
  }
}

void Room::fail(const std::string& why) {
  if (!open_) return;
  try {
    simulation_->roll_back();
    if (journal_ && simulation_->world()) journal_->restart(*simulation_->world());
  } catch (const std::exception& error) {
    reporter_->warn(std::string{"the room cannot go back to a good world: "} + error.what(), info().name);
  }
  close({Reason::room_failed, why});
}

void Room::close(const Refusal& why) {
  if (!std::exchange(open_, false)) return;
  const bool stopping = why.reason == Reason::server_stopped;
  for (const auto& member : members_.all()) {
    if (!stopping) member->connection().turn_away(member->visit(), why);
  }
  members_.clear();
  seats_.clear();
  if (journal_ && !stopping && why.reason != Reason::room_failed) journal_->finish();
  journal_.reset();
  outbox_ = {};
  simulation_->close();
  announce(Kind::room_closed, nullptr, why.text);
}

std::shared_ptr<Member> Room::admit(Connection& connection, const msg::Join& join, const std::vector<Seat*>& seats,
                                    msg::Welcome welcome, Time now) {
  for (const Seat* seat : seats) {
    const Member* holder = seat->holder() ? members_.find(seat->holder()) : nullptr;
    if (!holder) continue;
    // A client that reconnects has no use for its old link.
    if (seat->join_secret == join.secret) {
      holder->connection().drop();
    } else {
      holder->connection().end({Reason::replaced, "another client took this seat with its token"});
    }
    drop(*holder, now);
  }

  std::shared_ptr<Member> member = members_.add(connection, join.visit, seats, outbox_);
  welcome.info = info();
  welcome.listing = listing();
  welcome.run = run_;
  welcome.tick = simulation_->tick();
  welcome.creator = is_creator(*member);
  if (options().input_wait > Duration{}) welcome.first_input = welcome.tick + info().tick_rate / 2;
  for (Seat* seat : seats) {
    seat->address = connection.address();
    announce(seat->is_joining() ? Kind::player_joined : Kind::player_returned, seat);
    seat->join_secret = join.secret;
    seat->join_attempt = join.attempt;
    welcome.seats.push_back(seat->take(connection.link(), welcome.first_input));
    welcome.seats.back().token = seats_.token(*seat);
  }
  if (seats.empty()) {
    reporter_->events.post({.kind = Kind::spectator_joined, .room = info().name, .address = connection.address()});
  }
  connection.send_bulk(std::move(welcome));
  if (standby_) connection.send(msg::Redirect{.place = standby_});
  return member;
}

void Room::start_feed(Member& member, msg::StartFeed request, const std::function<bool()>& may_replay) {
  if (!includes(modes(), request.feed)) return;
  if (request.feed == Feed::state) return members_.start_snapshots(member, request.epoch);

  if (request.run != run_) request.have.reset();
  // A relay room reports desyncs as it finds them, and each base that it gives is followed by a long run of frames.
  const bool relay = info().relay;
  if (request.repair && !relay) report_desync(member, request.have.value_or(simulation_->tick()));
  const bool replays = relay ? !request.have || request.repair : request.base == Base::history;
  if (replays && !may_replay()) {
    if (relay) return member.connection().end({Reason::over_limit, "this client asked for the history too often"});
    request.base = Base::keyframe;
  }
  member.feeds().start_frames(request);
}

void Room::receive(const Member& member, const msg::WorldReport& report) {
  simulation_->receive({member.connection().link(), static_cast<int>(member.seats().size())}, report);
}

void Room::drop(const Member& member, Time now) {
  for (Seat* seat : member.seats()) {
    seat->vacate(now);
    announce(Kind::player_dropped, seat);
  }
  members_.remove(member);
}

void Room::remove(const Member& member) {
  for (Seat* seat : member.seats()) {
    seat->vacate({});
    seat->leave();
  }
  members_.remove(member);
}

void Room::take_seat(PlayerId player, const Refusal& why) {
  Seat* seat = seats_.find(player);
  if (!seat) return;
  seats_.kick(*seat, why);
  if (const Member* member = members_.find(seat->holder())) {
    member->connection().turn_away(member->visit(), why);
    remove(*member);
  }
}

void Room::mute(PlayerId player, bool muted) {
  Seat* seat = seats_.find(player);
  if (!seat) throw std::invalid_argument{"the room has no player " + std::to_string(player.value)};
  if (!simulation_->knows_chat()) {
    throw std::invalid_argument{
        "the room's game does not say what chat is: it needs bool is_chat(const Command&) const"};
  }
  seat->muted = muted;
  std::erase_if(config_.muted, [&](PlayerId other) { return other == player || !seats_.find(other); });
  if (muted) config_.muted.push_back(player);
  store_config();
}

void Room::switch_everyone(Mode mode) {
  for (const auto& member : members_.all()) member->feeds().ask_to_switch(mode);
}

bool Room::is_creator(const Member& member) const {
  return config_.has_creator && !member.seats().empty() && member.seats().front()->player() == PlayerId{1};
}

void Room::report_desync(const Member& member, Tick tick) {
  ++reporter_->stats.desyncs;
  announce(Kind::desync, member.seats().empty() ? nullptr : member.seats().front(),
           "at tick " + std::to_string(tick.value));
}

void Room::announce(ServerEvent::Kind kind, const Seat* seat, std::string text) {
  reporter_->events.post({.kind = kind,
                          .room = info().name,
                          .player = seat ? seat->player() : PlayerId{},
                          .name = seat ? seat->name() : std::string{},
                          .text = std::move(text),
                          .address = seat ? seat->address : std::nullopt});
}

}  // namespace netcore::detail
