#include "client/client_core.hpp"

#include <stdexcept>
#include <utility>

#include "transport/crypto.hpp"
#include "world/keyframe.hpp"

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
  if (options.server_key && !options.encrypt) throw std::invalid_argument{"a pinned server key needs encryption"};
  if (options.password.size() > max_reliable_size / 2) throw std::invalid_argument{"the password is too long"};
  return options;
}

void check(const JoinOptions& options) {
  if (options.names.size() > max_local_seats) {
    throw std::invalid_argument{"a client can hold at most " + std::to_string(max_local_seats) + " seats"};
  }
  // The rest is for what a join says about its feeds, and for tokens that come later.
  constexpr std::size_t most_bytes = max_reliable_size - 512;
  if (encode(ClientMessage{msg::Join{.options = options}}).size() > most_bytes) {
    throw std::invalid_argument{"a join's names, ticket and settings can have at most " + std::to_string(most_bytes) +
                                " bytes in all"};
  }
}

// With its top bit set it always packs to the same length, so that a seeded match repeats to the byte.
std::uint64_t new_join_secret() {
  std::uint64_t secret = 0;
  random_bytes(std::as_writable_bytes(std::span{&secret, 1}));
  return secret | std::uint64_t{1} << 63U;
}

}  // namespace

ClientCore::ClientCore(std::shared_ptr<const Rules> rules, ClientOptions options, std::unique_ptr<Transport> transport)
    : context{.options = checked(std::move(options)), .rules = std::move(rules)},
      session{context, std::move(transport)},
      seats{context} {
  if (context.options.join) join(*context.options.join);
}

void ClientCore::update(Time now) {
  context.now = now;
  session.transport().update(now);
  if (stay) stay->begin_update();
  while (std::optional<Session::Incoming> incoming = session.poll()) {
    try {
      std::visit([this](auto& item) { handle(std::move(item)); }, *incoming);
    } catch (const DecodeError&) {
      ++context.stats.malformed;
    }
  }
  if (stay) stay->update();
  if (!is_in_room()) keep_alive();
  session.transport().flush();
  context.stats.traffic = session.transport().traffic();
}

Time ClientCore::next_update() const {
  return std::min(context.now + ping_interval, stay ? stay->next_update() : Time::max());
}

void ClientCore::keep_alive() {
  if (!session.is_logged_in() || context.now - pinged_at_ < ping_interval) return;
  pinged_at_ = context.now;
  session.send_live(Bytes(sign_of_life_size));
}

Status ClientCore::status() const {
  if (!session.is_open()) return Status::ended;
  if (session.is_reconnecting() || (join_ && unanswered_ && stay)) return Status::reconnecting;
  if (is_in_room()) return stay->is_playing() ? Status::playing : Status::loading;
  if (!session.is_logged_in()) return Status::connecting;
  return join_ ? Status::joining : Status::in_lobby;
}

void ClientCore::join(JoinOptions options) {
  check(options);
  stay.reset();
  seats.give_up();
  why_out_.reset();
  join_ = std::move(options);
  join_secret_ = new_join_secret();
  if (!session.is_open()) session.open();
  if (session.has_link()) send_join();
}

void ClientCore::send_join() {
  ++visit_;
  unanswered_ = msg::Join{.visit = visit_,
                          .options = *join_,
                          .preferences = {followed_, context.options.tuning.reliable_live},
                          .secret = join_secret_,
                          .attempt = visit_};
  for (const Feed feed : {Feed::frame, Feed::state}) {
    if (!includes(context.options.mode, feed)) continue;
    unanswered_->feeds.push_back({feed, ++context.last_epoch, context.options.base});
    if (stay) stay->describe_need(unanswered_->feeds.back());
  }
  if (stay) stay->pause();
  session.send(*unanswered_);
  context.join_sent_at = context.now;
}

void ClientCore::leave() {
  if (!join_) return;
  session.send(msg::Leave{});
  put_out({Reason::left, "you left the room"});
  seats.give_up();
  last_join_->tokens.clear();
  stay.reset();
}

void ClientCore::disconnect() {
  if (!session.is_open()) return;
  session.close();
  if (join_ || !why_out_) put_out({Reason::left, "you disconnected"});
}

void ClientCore::rejoin(Base base) {
  if (!join_) {
    join_ = last_join_;
    if (why_out_ && why_out_->reason == Reason::kicked) join_secret_ = new_join_secret();
  }
  context.options.base = base;
  stay.reset();
  unanswered_.reset();
  why_out_.reset();
  session.open();
}

void ClientCore::put_out(notice::Out why) {
  if (join_) last_join_ = std::exchange(join_, std::nullopt);
  unanswered_.reset();
  if (stay) stay->pause();
  why_out_ = why;
  context.notices.post(std::move(why));
}

void ClientCore::list_lobbies() {
  wants_lobbies_ = true;
  session.send(msg::ListLobbies{});
}

void ClientCore::set_mode(Mode mode) {
  const Mode allowed = stay ? stay->listing().modes : Mode::both;
  context.options.mode = allowed == Mode::both ? mode : allowed;
  if (context.options.mode == mode) return;
  context.notices.post(
      notice::ModeChanged{allowed, "this room only allows " + std::string{name_of(allowed)} + " sync"});
}

void ClientCore::set_tuning(const Tuning& tuning) {
  check(tuning);
  if (std::exchange(context.options.tuning, tuning).reliable_live != tuning.reliable_live) send_preferences();
}

void ClientCore::follow(PlayerId player) {
  if (std::exchange(followed_, player) != player) send_preferences();
}

void ClientCore::send_preferences() { session.send(msg::Preferences{followed_, context.options.tuning.reliable_live}); }

void ClientCore::handle(Session::Opened /*opened*/) {
  if (join_) send_join();
  if (wants_lobbies_) session.send(msg::ListLobbies{});
}

void ClientCore::handle(notice::Out out) { put_out(std::move(out)); }

void ClientCore::handle(ByteView packet) {
  if (stay) stay->receive_packet(packet);
}

void ClientCore::handle(ServerMessage message) {
  if (auto* goodbye = std::get_if<msg::Goodbye>(&message); goodbye && join_ && goodbye->visit == visit_) {
    // What came before the goodbye, such as a match's last frames, still counts.
    if (stay) stay->update();
    put_out({goodbye->reason, std::move(goodbye->text)});
    seats.give_up();
  }
  if (const auto* verdict = std::get_if<msg::HashesDiffer>(&message); verdict && stay) stay->receive(*verdict);
  if (const auto* live = std::get_if<msg::Live>(&message)) handle(ByteView{live->packet});
}

void ClientCore::handle(BulkMessage message) {
  if (const auto* welcome = std::get_if<msg::Welcome>(&message)) {
    if (unanswered_ && welcome->visit == visit_) enter(*welcome);
  } else if (auto* listing = std::get_if<msg::Lobbies>(&message)) {
    wants_lobbies_ = false;
    context.notices.post(notice::Lobbies{std::move(listing->lobbies)});
  } else if (const auto* modes = std::get_if<msg::Modes>(&message)) {
    if (!is_in_room()) return;
    stay->allow(modes->allowed);
    set_mode(context.options.mode);
  } else if (const auto* request = std::get_if<msg::SwitchMode>(&message)) {
    if (!is_in_room()) return;
    set_mode(request->mode);
    context.notices.post(notice::ModeChanged{context.options.mode, "everyone in the room was switched"});
  } else if (stay) {
    try {
      stay->receive(message);
    } catch (const DecodeError& error) {
      leave_unreadable("world", error);
    }
  }
}

// What comes reliably is not sent again, so waiting would not help.
void ClientCore::leave_unreadable(const std::string& what, const DecodeError& error) {
  ++context.stats.malformed;
  session.send(msg::Leave{});
  put_out({Reason::version_mismatch, "this client cannot read the room's " + what + " (" + error.what() +
                                         "): were the game's types changed without raising its version?"});
  seats.give_up();
}

void ClientCore::enter(const msg::Welcome& welcome) {
  if (welcome.seats.size() != join_->names.size()) fail_to_decode("the server gave another number of seats");
  try {
    first_world(*context.rules, welcome.info);
  } catch (const DecodeError& error) {
    return leave_unreadable("settings", error);
  }

  if (!stay || !stay->continues_with(welcome)) {
    stay.reset();
    stay = std::make_unique<Stay>(context, session, seats, welcome);
  }
  seats.take(welcome);
  stay->resume(welcome, std::exchange(unanswered_, std::nullopt)->feeds);
  is_creator_ = welcome.creator;
  set_mode(context.options.mode);

  // From now on, joining means coming back.
  const bool same_seats = !welcome.seats.empty() && std::exchange(join_->tokens, seats.tokens()) == seats.tokens();
  join_->room = welcome.info.name;
  if (join_->open == JoinOptions::Open::as_creator) join_->open = JoinOptions::Open::if_missing;
  context.notices.post(notice::Joined{same_seats});
}

}  // namespace netcore::detail
