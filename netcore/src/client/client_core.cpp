#include "client/client_core.hpp"

#include <exception>
#include <stdexcept>
#include <utility>

#include "transport/random.hpp"
#include "world/keyframe.hpp"
#include "world/schema.hpp"

namespace netcore::detail {
namespace {

using namespace std::chrono_literals;

constexpr Duration ping_interval = 100ms;
constexpr int longest_input_delay = 30;

void check(const Tuning& tuning) {
  if (tuning.input_delay < 0 || tuning.input_delay > longest_input_delay) {
    throw std::invalid_argument{"the input delay must be from 0 to 30 ticks"};
  }
}

ClientOptions checked(ClientOptions options) {
  check(options.tuning);
  if (options.catch_up_frames < 1) throw std::invalid_argument{"catch_up_frames must be at least 1"};
  return options;
}

void check(const JoinOptions& options) {
  if (options.names.size() > max_local_seats) {
    throw std::invalid_argument{"a client can hold at most " + std::to_string(max_local_seats) + " seats"};
  }
  // The rest is for what a join says about its feeds, and for its proofs.
  constexpr std::size_t most_bytes = max_reliable_size - 512;
  if (encode(ClientMessage{msg::Join{.options = options}}).size() > most_bytes) {
    throw std::invalid_argument{"a join's names, ticket and settings can have at most " + std::to_string(most_bytes) +
                                " bytes in all"};
  }
}

// With its top bit set it always packs to the same length, so that a seeded match repeats to the byte.
std::uint64_t new_join_secret() { return random_number() | std::uint64_t{1} << 63U; }

// `automatic` is the frame feed, where that is allowed.
Mode within(Mode allowed, Mode wanted) {
  if (allowed != Mode::both) return allowed;
  return wanted == Mode::automatic ? Mode::frame : wanted;
}

}  // namespace

ClientCore::ClientCore(std::shared_ptr<const Rules> rules, ClientOptions options, std::unique_ptr<Transport> transport)
    : rules_{std::move(rules)},
      options_{checked(std::move(options))},
      feeds_{.mode = within(Mode::both, options_.mode), .base = options_.base},
      recorder_{options_.replay_file, notices_},
      connection_{
          options_,
          {std::string{rules_->id().name}, rules_->id().version, rules_->assets_hash(),
           rules_->traits().run_time_schema, options_.is_bot ? msg::Login::Role::bot : msg::Login::Role::person},
          std::move(transport),
          stats_},
      seats_{*rules_, notices_} {
  // Any game is also any of its rooms.
  if (options_.join && options_.join->room == JoinOptions{}.room && means_any_game(options_.code))
    options_.join->room = "";
  if (options_.join) join(*options_.join);
}

void ClientCore::update(Time now) {
  now_ = now;
  connection_.transport().update(now);
  if (session_) session_->begin_update(now);
  while (std::optional<ServerConnection::Incoming> incoming = connection_.poll(now)) {
    try {
      std::visit([this](auto& item) { handle(std::move(item)); }, *incoming);
    } catch (const DecodeError&) {
      ++stats_.malformed;
    }
  }
  if (session_) session_->update(options_.tuning);
  if (!is_in_room()) keep_alive();
  send_receipt();
  connection_.transport().flush();
  stats_.traffic = connection_.transport().traffic();
}

Time ClientCore::next_update() const {
  return std::min(now_ + ping_interval, session_ ? session_->next_update() : Time::max());
}

void ClientCore::keep_alive() {
  if (!connection_.is_logged_in() || now_ - pinged_at_ < ping_interval) return;
  pinged_at_ = now_;
  connection_.send_live(Bytes(sign_of_life_size));
}

std::optional<Fired<Bytes>> ClientCore::poll_event() {
  std::optional<Fired<Bytes>> message = inbox_.take();
  return message ? std::move(message) : fired_.take();
}

void ClientCore::send_receipt(bool last) {
  if (const auto receipt = is_in_room() ? inbox_.take_receipt(now_, last) : std::nullopt) connection_.send(*receipt);
}

Status ClientCore::status() const {
  if (!connection_.is_open()) return Status::ended;
  if (connection_.is_changing_over() && join_ && session_) return Status::playing;
  if (connection_.is_reconnecting() || (join_ && unanswered_ && session_)) return Status::reconnecting;
  if (is_in_room()) return session_->is_playing() ? Status::playing : Status::loading;
  if (!connection_.is_logged_in()) return Status::connecting;
  return join_ ? Status::joining : Status::in_lobby;
}

void ClientCore::join(JoinOptions options) {
  check(options);
  session_.reset();
  seats_.give_up();
  why_out_.reset();
  join_ = std::move(options);
  join_secret_ = new_join_secret();
  connection_.credentials().start_join();
  if (!connection_.is_open()) {
    connection_.credentials().forget_server();
    connection_.open();
  }
  if (connection_.is_ready()) send_join();
}

void ClientCore::send_join() {
  ++visit_;
  unanswered_ = msg::Join{.visit = visit_,
                          .options = *join_,
                          .one_feed = options_.mode == Mode::automatic && !session_,
                          .preferences = {followed_, options_.tuning.reliable_live},
                          .secret = join_secret_,
                          .attempt = visit_,
                          .schema_seen = schema_seen_,
                          .room_id = session_ && connection_.may_have_moved() ? session_->room_id() : 0,
                          .handover = connection_.handover()};
  for (const Feed feed : {Feed::frame, Feed::state}) {
    if (!unanswered_->one_feed && !includes(feeds_.mode, feed)) continue;
    unanswered_->feeds.push_back(feeds_.request(feed));
    if (session_) session_->describe_need(unanswered_->feeds.back());
  }
  if (session_) session_->pause();
  connection_.credentials().protect(*unanswered_);
  connection_.send(*unanswered_);
  join_sent_at_ = now_;
}

void ClientCore::leave() {
  if (!join_) return;
  connection_.send(msg::Leave{});
  put_out({Reason::left, "you left the room"});
  seats_.give_up();
  last_join_->tokens.clear();
  session_.reset();
}

void ClientCore::disconnect() {
  if (!connection_.is_open()) return;
  send_receipt(true);
  connection_.close();
  if (join_ || !why_out_) put_out({Reason::left, "you disconnected"});
}

void ClientCore::rejoin(Base base) {
  if (!join_) {
    join_ = last_join_;
    // The server remembers why it took a seat away, and would only say so again.
    const bool lost_seats = why_out_ && (why_out_->reason == Reason::kicked || why_out_->reason == Reason::over_limit);
    if (lost_seats) join_secret_ = new_join_secret();
  }
  feeds_.base = base;
  session_.reset();
  unanswered_.reset();
  why_out_.reset();
  connection_.credentials().start_join();
  connection_.open();
}

ClientOptions ClientCore::rejoin_options() const {
  ClientOptions options = options_;
  options.join = join_ ? join_ : last_join_;
  options.socket.reset();
  connection_.describe(options);
  return options;
}

void ClientCore::put_out(notice::Out why) {
  if (join_) last_join_ = std::exchange(join_, std::nullopt);
  unanswered_.reset();
  if (session_) session_->pause();
  if (!has_finished()) {
    why_out_ = why;
    last_players_.assign(seats_.players().begin(), seats_.players().end());
  }
  notices_.post(std::move(why));
}

PlayerId ClientCore::player(std::size_t seat) const {
  const std::span<const PlayerId> players = has_finished() ? last_players_ : seats_.players();
  return seat < players.size() ? players[seat] : PlayerId{};
}

void ClientCore::list_lobbies() {
  wants_lobbies_ = true;
  connection_.send(msg::ListLobbies{});
}

void ClientCore::set_mode(Mode mode) {
  options_.mode = mode;
  take_mode(mode);
}

void ClientCore::take_mode(Mode wanted) {
  const Mode allowed = session_ ? session_->listing().modes : Mode::both;
  feeds_.mode = within(allowed, wanted);
  if (feeds_.mode == wanted || wanted == Mode::automatic) return;
  notices_.post(notice::ModeChanged{allowed, "this room only allows " + std::string{name_of(allowed)} + " sync"});
}

void ClientCore::set_tuning(const Tuning& tuning) {
  check(tuning);
  connection_.set_reliable_live(tuning.reliable_live);
  if (std::exchange(options_.tuning, tuning).reliable_live != tuning.reliable_live) send_preferences();
}

void ClientCore::follow(PlayerId player) {
  if (std::exchange(followed_, player) != player) send_preferences();
}

void ClientCore::send_preferences() { connection_.send(msg::Preferences{followed_, options_.tuning.reliable_live}); }

void ClientCore::handle(ServerConnection::Ready /*ready*/) {
  if (join_) send_join();
  if (wants_lobbies_) connection_.send(msg::ListLobbies{});
}

void ClientCore::handle(ByteView packet) {
  if (session_) session_->receive_packet(packet);
}

void ClientCore::handle(ServerMessage message) {
  if (auto* goodbye = std::get_if<msg::Goodbye>(&message); goodbye && join_ && goodbye->visit == visit_) {
    // What came before the goodbye, such as a match's last frames, still counts.
    std::exception_ptr fault_of_rules;
    try {
      if (session_) session_->update(options_.tuning);
    } catch (...) {
      fault_of_rules = std::current_exception();  // Often the very fault that has closed the room.
    }
    put_out({goodbye->reason, std::move(goodbye->text)});
    seats_.give_up();
    if (fault_of_rules) std::rethrow_exception(fault_of_rules);
  }
  if (const auto* request = std::get_if<msg::RoomPasswordRequest>(&message)) {
    if (!unanswered_ || request->visit != visit_) return;
    if (connection_.credentials().answer(*request)) return send_join();
    put_out({Reason::untrusted,
             "the server needs the room's password as it is, and has not proved itself: join by its invite"});
    seats_.give_up();
  }
  if (const auto* live = std::get_if<msg::Live>(&message)) handle(ByteView{live->packet});
  if (session_) session_->receive(message);
}

void ClientCore::handle(BulkMessage message) {
  if (const auto* welcome = std::get_if<msg::Welcome>(&message)) {
    if (unanswered_ && welcome->visit == visit_) enter(*welcome);
  } else if (const auto* schema = std::get_if<msg::Schema>(&message)) {
    if (unanswered_ && schema->visit == visit_) compare(*schema);
  } else if (auto* listing = std::get_if<msg::Lobbies>(&message)) {
    wants_lobbies_ = false;
    notices_.post(notice::Lobbies{std::move(listing->lobbies)});
  } else if (auto* batch = std::get_if<msg::Messages>(&message)) {
    inbox_.receive(std::move(*batch));
  } else if (const auto* modes = std::get_if<msg::Modes>(&message)) {
    if (!is_in_room()) return;
    session_->allow(modes->allowed);
    take_mode(feeds_.mode);
  } else if (const auto* request = std::get_if<msg::SwitchMode>(&message)) {
    if (!is_in_room()) return;
    take_mode(request->mode);
    notices_.post(notice::ModeChanged{feeds_.mode, "everyone in the room was switched"});
  } else if (session_) {
    try {
      session_->receive(message);
    } catch (const DecodeError& error) {
      leave_unreadable("world", error);
    }
  }
}

// What comes reliably is not sent again, so waiting would not help.
void ClientCore::leave_unreadable(const std::string& what, const DecodeError& error) {
  ++stats_.malformed;
  connection_.send(msg::Leave{});
  put_out({Reason::version_mismatch, "this client cannot read the room's " + what + " (" + error.what() +
                                         "): were the game's types changed without raising its version?"});
  seats_.give_up();
}

void ClientCore::compare(const msg::Schema& schema) {
  const std::string difference = schema_difference(from_bytes<Schema>(schema.fields), schema_of(*rules_));
  if (!difference.empty()) return put_out({Reason::version_mismatch, "the game's types differ: " + difference});
  schema_seen_ = hash_keyframe(schema.fields);
  send_join();
}

void ClientCore::enter(const msg::Welcome& welcome) {
  if (welcome.seats.size() != join_->names.size()) fail_to_decode("the server gave another number of seats");
  if (welcome.info.relay && rules_->traits().engine) {
    connection_.send(msg::Leave{});
    return put_out({Reason::mode_forbidden, "a game with an Engine needs a server that runs it, and this is a relay"});
  }
  try {
    first_world(*rules_, welcome.info);
  } catch (const DecodeError& error) {
    return leave_unreadable("settings", error);
  }

  if (!session_ || !session_->continues_with(welcome)) {
    session_.reset();
    session_ = std::make_unique<RoomSession>(welcome, *rules_, options_, connection_, seats_, feeds_, recorder_,
                                             notices_, fired_, stats_, now_);
  }
  connection_.settle();
  seats_.take(welcome);
  msg::Join asked = *std::exchange(unanswered_, std::nullopt);
  if (asked.one_feed && includes(welcome.listing.modes, Feed::frame)) asked.feeds.pop_back();
  session_->resume(welcome, asked.feeds, join_sent_at_);
  is_creator_ = welcome.creator;
  take_mode(asked.one_feed ? options_.mode : feeds_.mode);

  // From now on, joining means coming back.
  const bool same_seats = !welcome.seats.empty() && std::exchange(join_->tokens, seats_.tokens()) == seats_.tokens();
  join_->room = welcome.info.name;
  if (join_->open == JoinOptions::Open::as_creator) join_->open = JoinOptions::Open::if_missing;
  inbox_.start_visit(visit_, same_seats);
  notices_.post(notice::Joined{same_seats});
}

}  // namespace netcore::detail
