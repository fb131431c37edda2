// A room's life and its tick. room_members.cpp has who is in it.
#include "server/room.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "frame_sync/frame_codec.hpp"

namespace netcore::detail {
namespace {

using namespace std::chrono_literals;
using Kind = ServerEvent::Kind;

// A room that is further behind gives the time up, so that an overload ends when its cause does.
constexpr Duration longest_catch_up = 250ms;
// For a finished room's last frame to reach everyone.
constexpr Duration afterlife = 1s;

}  // namespace

Room::Room(Context& context, Start start)
    : context_{&context},
      info_{std::move(start.info)},
      charter_{std::move(start.charter)},
      lobby_options_{start.lobby_options},
      run_{context.random()},
      rules_{std::move(start.rules)},
      world_{std::move(start.world)},
      log_{world_ ? world_->tick() : Tick{}, context.limits().log_memory},
      journal_{std::move(start.journal)},
      due_{Time{} + start.phase} {
  const bool resuming = journal_ != nullptr;
  if (world_) keyframes_.emplace(*world_);
  for_each_frame(start.relayed.reader(), [this](const FrameData& frame) { log_.append(frame); });
  restore_seats(resuming, start.relayed);
  if (!resuming && context.journals) journal_ = context.journals->create(info_, saved_charter(), world_.get());
  announce(resuming ? Kind::room_resumed : Kind::room_opened);
}

void Room::set_options(RoomOptions options) {
  options.tick_rate = info_.tick_rate;
  if (info_.relay && options.modes == Mode::both) options.modes = Mode::frame;
  if (const std::string fault = fault_in(options, *lobby_options_); !fault.empty()) throw std::invalid_argument{fault};
  if (options.modes != charter_.options.modes) {
    for (const auto& member : members_) member->allow(options.modes);
  }
  set_charter(charter_.with(std::move(options), context_->key, info_.id));
}

void Room::set_password(std::string password) {
  RoomOptions changed = options();
  changed.password = std::move(password);
  set_charter(RoomCharter::of(std::move(changed), context_->key, info_.id, charter_.has_creator));
}

void Room::set_charter(RoomCharter charter) {
  charter_ = std::move(charter);
  if (journal_) journal_->set_server_data(saved_charter());
}

RoomListing Room::listing() const {
  const auto seated = std::ranges::count_if(seats_, [](const auto& seat) { return !seat->is_leaving(); });
  return {.name = info_.name,
          .players = static_cast<int>(seated),
          .size = options().size,
          .spectators = occupancy() - static_cast<int>(seats_.size()),
          .tick_rate = info_.tick_rate,
          .modes = options().modes,
          .locked = charter_.lock.has_value(),
          .joinable = !has_finished() && !(world_ && world_->core().closed)};
}

int Room::occupancy() const {
  const auto watching = std::ranges::count_if(members_, [](const auto& member) { return member->seats().empty(); });
  return static_cast<int>(std::ssize(seats_) + watching);
}

void Room::add_to(ServerStats& stats) const {
  ++stats.rooms;
  stats.log_bytes += log_.memory();
  for (const auto& seat : seats_) {
    stats.seats += seat->is_leaving() ? 0 : 1;
    stats.players += seat->member() ? 1 : 0;
    stats.buffered += seat->buffered();
  }
  for (const auto& member : members_) {
    stats.spectators += member->seats().empty() ? 1 : 0;
    if (member->state_feed()) stats.buffered += member->state_feed()->buffered();
  }
  if (replication_) stats.buffered += replication_->events().size() + replication_->roster_changes().size();
}

void Room::update() {
  const Time now = context_->now;
  const Duration period = info_.tick_period();
  if (!next_update_) {
    // Only now is the time known for sure: a program may open a room before its first update.
    due_ += (now - due_ + period) / period * period;
    occupied_at_ = now;
    if (world_ && world_->core().finished) finished_at_ = now;
    for (const auto& seat : seats_) seat->start_waiting(now);
  }
  if (now - due_ > longest_catch_up) due_ += (now - due_ - longest_catch_up) / period * period;

  guard([&] {
    for (; open_ && due_ <= now && !has_finished() && !waits_for_inputs(); due_ += period) run_tick();
  });
  if (has_finished() && now - *finished_at_ >= afterlife) close({Reason::finished, "the match has finished"});
  if (!open_) return;

  const bool standing_still = due_ <= now;
  if (standing_still && now - sent_at_ >= period) {
    for (const auto& member : members_) member->send_again();
    sent_at_ = now;
  }
  next_update_ = standing_still ? sent_at_ + period : due_;
}

bool Room::waits_for_inputs() {
  if (options().input_wait == Duration{}) return false;
  const auto holds_up = [this](const auto& seat) { return seat->holds_up(tick() + 1); };
  if (std::ranges::any_of(seats_, holds_up)) {
    if (!waiting_since_) waiting_since_ = context_->now;
    if (context_->now - *waiting_since_ < options().input_wait) return true;
    for (const auto& seat : seats_) {
      if (holds_up(seat)) seat->give_up_waiting();
    }
  }
  waiting_since_.reset();
  return false;
}

void Room::run_tick() {
  const Time began = netcore::now();
  seal();
  log_.append(frame_);
  step();
  if (journal_) journal_->append(frame_, world_.get());
  send_feeds();
  if (info_.relay) settle_relay();

  ServerStats& stats = context_->stats;
  ++stats.ticks;
  if (context_->now - due_ > info_.tick_period() / 2 && options().input_wait == Duration{}) ++stats.late_ticks;
  stats.tick_times.add(netcore::now() - began);
  expire();
}

void Room::seal() {
  frame_.clear();
  if (keyframes_ && info_.hashes(tick())) frame_.hash = keyframes_->checkpoint();
  for (Bytes& command : server_commands_) frame_.commands.push_back({PlayerId{}, std::move(command)});
  server_commands_.clear();
  for (const auto& seat : seats_) seat->seal(tick() + 1, info_.tick_rate, world_.get(), frame_);
  if (frame_.leaves.empty()) return;

  if (world_ && has_handle()) note_leavers();
  for (const PlayerId player : frame_.leaves) announce(Kind::player_left, find_seat(player));
  std::erase_if(seats_, [](const auto& seat) { return seat->is_leaving(); });
}

void Room::note_leavers() {
  std::vector<EntityId> parts;
  world_->list_parts(parts);
  for (const PlayerId leaver : frame_.leaves) {
    const Player* player = world_->core().roster.find(leaver);
    if (!player) continue;
    std::unique_ptr<Simulation> belongings = rules_->make_world(info_.settings);
    for (const EntityId id : parts) {
      if (is_entity(id) && world_->presence(id).owner == leaver) belongings->copy_part(id, *world_);
    }
    leavers.post({*player, std::move(belongings)});
  }
}

void Room::step() {
  if (!world_) return;
  world_->step(frame_, Certainty::confirmed);
  if (!world_->core().events.empty() && has_handle()) {
    for (const EmittedEvent& event : world_->core().events) events.post({tick(), event.payload});
  }
  if (world_->core().finished) {
    finished_at_ = context_->now;
    announce(Kind::room_finished);
  }
}

ReplicationState& Room::replication() {
  if (!replication_) replication_ = std::make_unique<ReplicationState>(*world_);
  return *replication_;
}

// State leaves after the step, so that a snapshot holds the effect of the inputs that it acknowledges.
void Room::send_feeds() {
  if (replication_) {
    std::optional<Tick> oldest_needed;
    for (const auto& member : members_) {
      if (const auto& feed = member->state_feed()) {
        oldest_needed = std::min(oldest_needed.value_or(tick()), feed->needs_news_after());
      }
    }
    if (oldest_needed) {
      replication_->update(frame_, *oldest_needed);
    } else {
      replication_.reset();
    }
  }
  for (const auto& member : members_) member->send_tick();
  sent_at_ = context_->now;
}

void Room::settle_relay() {
  for (const HashBallot::Dissent& dissent : ballot_.close_through(tick() - info_.tick_rate / 2)) {
    for (const auto& member : members_) {
      if (member->connection().link() != dissent.voter) continue;
      member->connection().send(msg::HashesDiffer{dissent.tick});
      note_desync(*member, dissent.tick);
    }
  }
  const auto stranded = std::ranges::find_if(members_, &Member::is_stranded);
  if (stranded == members_.end()) return;
  (*stranded)->connection().turn_away(
      (*stranded)->visit(), {Reason::over_limit, "this relay room's history has outgrown its log, so nobody can join"});
  remove(**stranded, true);
}

void Room::vote(const Member& member, const msg::Hash& hash) {
  const bool counts = hash.tick <= tick() && hash.tick > tick() - info_.tick_rate / 2 && info_.hashes(hash.tick);
  if (info_.relay && counts && !member.seats().empty()) ballot_.vote(hash.tick, member.connection().link(), hash.hash);
}

void Room::note_desync(const Member& member, Tick tick) {
  ++context_->stats.desyncs;
  announce(Kind::desync, member.seats().empty() ? nullptr : member.seats().front(),
           "at tick " + std::to_string(tick.value));
}

void Room::expire() {
  const Time now = context_->now;
  for (const auto& seat : seats_) {
    if (seat->has_expired(now, options().seat_expiry)) seat->leave();
  }
  if (!seats_.empty() || !members_.empty()) occupied_at_ = now;
  if (options().room_expiry && now - occupied_at_ > *options().room_expiry) {
    close({Reason::room_closed, "the room stood empty"});
  }
}

void Room::close(const Refusal& why) {
  if (!std::exchange(open_, false)) return;
  for (const auto& member : members_) {
    member->connection().member = nullptr;
    if (why.reason != Reason::server_stopped) member->connection().turn_away(member->visit(), why);
  }
  members_.clear();
  seats_.clear();
  replication_.reset();
  if (journal_ && why.reason != Reason::server_stopped) journal_->finish();
  journal_.reset();
  announce(Kind::room_closed, nullptr, why.text);
}

void Room::announce(ServerEvent::Kind kind, const Seat* seat, std::string text) {
  context_->events.post({.kind = kind,
                         .room = info_.name,
                         .player = seat ? seat->player() : PlayerId{},
                         .name = seat ? seat->name() : std::string{},
                         .text = std::move(text)});
}

}  // namespace netcore::detail
