#include "server/admission.hpp"

#include <algorithm>
#include <string>

#include "netcore/text.hpp"
#include "security/crypto.hpp"
#include "server/option_checks.hpp"
#include "transport/raw_bytes.hpp"
#include "world/keyframe.hpp"
#include "world/schema.hpp"

namespace netcore::detail {
namespace {

using Open = JoinOptions::Open;

std::optional<Refusal> mismatch(const msg::Login& client, GameId game, std::uint64_t assets_hash) {
  if (client.game != game.name || client.game_version != game.version) {
    return Refusal{Reason::version_mismatch, "the server runs " + std::string{game.name} + " version " +
                                                 std::to_string(game.version) + ", and this client " + client.game +
                                                 " version " + std::to_string(client.game_version)};
  }
  if (client.assets_hash == assets_hash) return std::nullopt;
  return Refusal{Reason::version_mismatch, "the game's assets differ: their hash is " + std::to_string(assets_hash) +
                                               " in the room, and " + std::to_string(client.assets_hash) +
                                               " on this client"};
}

std::optional<Refusal> mismatch(const msg::Login& client, const Lobby& lobby, const Room* room) {
  if (room) return mismatch(client, {room->info().game, room->info().game_version}, room->info().assets_hash);
  return lobby.rules ? mismatch(client, lobby.rules->id(), lobby.rules->assets_hash()) : std::nullopt;
}

bool allows_a_feed(Mode modes, const msg::Join& join) {
  return std::ranges::any_of(join.feeds, [modes](const msg::StartFeed& start) { return includes(modes, start.feed); });
}

// Only a client that has been in the room names a run. A spectator has no token to show it with.
bool is_reconnecting(const msg::Join& join) {
  return std::ranges::any_of(join.feeds, [](const msg::StartFeed& start) { return start.run != 0; });
}

// The fullest room that has space and the same password, so that matches fill up; or else a name that is free.
std::string pick_room(const Lobby& lobby, const msg::Login& client, const msg::Join& join) {
  const std::string& password = join.options.room_password;
  std::string best;
  int most_players = -1;
  for (const auto& [name, room] : lobby.rooms) {
    const RoomListing listing = room->listing();
    if (!room->seats().taken_with(join.secret).empty()) return name;
    const bool fits = join.options.open != Open::as_creator && room->is_open() && !room->is_paused() &&
                      listing.locked != password.empty() && room->opens_with(password) && listing.joinable &&
                      listing.players + std::ssize(join.options.names) <= listing.size &&
                      allows_a_feed(listing.modes, join) && !mismatch(client, lobby, room.get());
    if (fits && listing.players > most_players) {
      best = name;
      most_players = listing.players;
    }
  }
  for (std::size_t number = 1; best.empty(); ++number) {
    const std::string name = "room-" + std::to_string(number);
    if (!lobby.find(name) && !lobby.forwards.contains(name) && !lobby.arriving.contains(name)) best = name;
  }
  return best;
}

// One for each name, and null where the client needs a new one.
std::vector<Seat*> claimed_seats(const Room* room, const msg::Join& join, const Login& login) {
  std::vector<Seat*> seats(join.options.names.size());
  if (!room) return seats;
  for (std::size_t index = 0; index < std::min(seats.size(), join.tokens.size()); ++index) {
    Seat* seat = room->seats().claim(join.tokens[index], login.handshake_hash());
    if (seat && std::ranges::count(seats, seat) == 0) seats[index] = seat;
  }
  if (std::ranges::count(seats, nullptr) == 0) return seats;
  std::vector<Seat*> unanswered = room->seats().taken_with(join.secret);
  return unanswered.size() == seats.size() ? unanswered : seats;
}

// The server proves that it knows the password, where it can, and the client then sends it.
void ask_for_password(RemoteClient& client, const msg::Join& join, const Lobby& lobby, const Room* room) {
  const std::string& lobby_password = lobby.policy.defaults().password;
  std::optional<PasswordKey> key = room ? room->password_key() : std::nullopt;
  if (!room && !lobby_password.empty()) key = password_key(lobby_password);

  msg::RoomPasswordRequest request{join.visit};
  if (key) {
    const auto answer =
        answer_password_share(PasswordFor::room, *key, *join.room_password_withheld, client.login.handshake_hash());
    if (!answer) throw Refusal{Reason::untrusted, "forged proof: no password gives what this client sent"};
    request.reply = answer->reply;
  }
  client.connection.send(request);
}

void check_password(const msg::Join& join, const Lobbies::Place& place, const Room* room) {
  const std::string& given = join.options.room_password;
  const std::string& lobby_password = place.lobby->policy.defaults().password;
  const bool fits =
      room ? room->opens_with(given) : lobby_password.empty() || same_secret(view_of(lobby_password), view_of(given));
  if (fits && !join.room_password_differs) return;
  throw Refusal{Reason::wrong_password,
                room ? "wrong password for the room " + in_quotes(place.full_name())
                     : "wrong password for the rooms of the lobby " + in_quotes(place.lobby->name)};
}

}  // namespace

struct Admission::Attempt {
  RemoteClient& client;
  const msg::Join& join;
  Time now;
  const Verdict* verdict = nullptr;

  Lobbies::Place place;
  Room* room = nullptr;      // null while it is not open
  std::vector<Seat*> seats;  // null for each that must be made

  [[nodiscard]] int new_seats() const { return static_cast<int>(std::ranges::count(seats, nullptr)); }
  [[nodiscard]] bool is_returning() const { return !seats.empty() && new_seats() == 0; }

  [[nodiscard]] bool has_unfit_token() const {
    for (std::size_t index = 0; room && index < std::min(seats.size(), join.tokens.size()); ++index) {
      if (!seats[index] && join.tokens[index].player) return true;
    }
    return false;
  }

  void check_game() const {
    const msg::Login& game = client.login.game();
    if (auto refusal = mismatch(game, *place.lobby, room)) throw std::move(*refusal);
    // A relay cannot tell whether the client's game would read the profile as it was meant.
    if (place.lobby->rules || !verdict || verdict->profile.empty()) return;
    if (auto refusal = mismatch(game, verdict->game, game.assets_hash)) throw std::move(*refusal);
  }

  // Only the client can name the field that differs, and the server need not trust it to: it reads all with care.
  [[nodiscard]] bool must_show_schema() const {
    Lobby& lobby = *place.lobby;
    if (!lobby.rules || !(client.login.game().run_time_schema || lobby.rules->traits().run_time_schema)) return false;
    if (lobby.schema.empty()) lobby.schema = to_bytes(schema_of(*lobby.rules));
    return join.schema_seen != hash_keyframe(lobby.schema);
  }

  // False for a late copy of a join that a newer one has overtaken.
  bool claim_seats() {
    if (const Refusal* why = room ? room->seats().why_kicked(join.secret) : nullptr) throw Refusal{*why};
    seats = claimed_seats(room, join, client.login);
    for (const Seat* seat : seats) {
      if (seat && seat->join_secret == join.secret && seat->join_attempt > join.attempt) return false;
      // The join of a client that has crashed may arrive after that of its successor.
      if (seat && seat->join_secret != join.secret && seat->holder() > client.connection.link()) {
        throw Refusal{Reason::replaced, "a newer connection holds this seat"};
      }
    }
    if (Seat* given = room && verdict ? room->seats().find(verdict->seat) : nullptr) {
      if (!seats.empty() && !given->is_leaving() && std::ranges::count(seats, given) == 0) seats.front() = given;
    }
    return true;
  }

  void check_existence() const {
    if (!room && (join.options.open == Open::never || !place.lobby->clients_open_rooms)) {
      throw Refusal{Reason::no_such_room, "there is no room " + in_quotes(place.full_name())};
    }
    if (room && join.options.open == Open::as_creator) {
      throw Refusal{Reason::room_exists, "the room " + in_quotes(place.full_name()) + " is open already"};
    }
  }
};

void Admission::join(RemoteClient& client, const msg::Join& join, Time now, const Verdict* verdict) {
  Attempt attempt{client, join, now, verdict};
  try {
    try_join(attempt);
  } catch (Refusal& refusal) {
    if (attempt.has_unfit_token() && refusal.reason != Reason::banned)
      refusal.text += ", and this client's token fits no seat: it expired, or was altered";
    client.connection.turn_away(join.visit, refusal);
  } catch (const std::exception& error) {
    client.connection.turn_away(join.visit,
                                {Reason::room_failed, std::string{"the room could not open: "} + error.what()});
  }
}

void Admission::try_join(Attempt& attempt) {
  RemoteClient& client = attempt.client;
  const msg::Join& join = attempt.join;
  check_request(join);
  attempt.place = lobbies_->locate(join.options.room, client.login.game().game);
  const Lobby& lobby = *attempt.place.lobby;
  if (attempt.place.room.empty()) {
    if (join.room_password_withheld) return ask_for_password(client, join, lobby, nullptr);
    attempt.place.room = pick_room(lobby, client.login.game(), join);
  }
  if (lobbies_->is_elsewhere(attempt.place, join.room_id))
    return lobbies_->send_elsewhere(client.connection, attempt.place);
  const Room* room = attempt.room = lobby.find(attempt.place.room);
  attempt.check_game();
  if (attempt.must_show_schema()) return client.connection.send_bulk(msg::Schema{join.visit, lobby.schema});
  if (!attempt.claim_seats()) return client.connection.drop();
  if (attempt.is_returning()) return enter(attempt);

  // Others at the same address keep the seats that they have.
  if (const Ban* ban = bans_->find(client.connection.address())) throw refusal_for(*ban);
  check_names(join);
  attempt.check_existence();
  if (!room && lobbies_->draining)
    throw Refusal{Reason::server_stopped, "the server is about to stop, and opens no room"};
  if (join.room_password_withheld && !(room && room->opens_with({})))
    return ask_for_password(client, join, lobby, room);
  check_password(join, attempt.place, room);
  // A lock from release 1.0 can be proved from now on.
  if (room && room->listing().locked && !room->password_key()) attempt.room->set_password(join.options.room_password);
  RoomOptions options = room ? room->options() : lobby.policy.grant(join.options.wishes);
  // The modes may have changed while a client was away. The welcome makes it switch.
  if (const Mode modes = lobby.policy.feeds(options.modes); !is_reconnecting(join) && !allows_a_feed(modes, join)) {
    const bool by_default = options.modes == Mode::automatic && lobby.rules && lobby.rules->has_secrets();
    throw Refusal{
        Reason::mode_forbidden,
        "this room only allows " + std::string{name_of(modes)} + " sync" +
            (by_default ? ", as its game has secrets and its host has not named the frame feed in `modes`" : "")};
  }
  // The verdict may name a seat that the room holds, and then even a full room has space.
  if (lobby.review_joins && !attempt.verdict) return ask_for_review(attempt);
  check_space(attempt, options);
  check_origin(attempt);
  if (!room) open_room(attempt, std::move(options));
  enter(attempt);
}

void Admission::check_request(const msg::Join& join) const {
  if (join.options.names.size() > max_local_seats) {
    throw Refusal{Reason::over_limit, "one connection can hold at most " + std::to_string(max_local_seats) + " seats"};
  }
  if (join.feeds.size() > 2) throw Refusal{Reason::bad_request, "there are only two feeds"};
}

// Not for a player who returns, whose seat may date from before a rule on names.
void Admission::check_names(const msg::Join& join) const {
  for (const std::string& name : join.options.names) {
    if (auto fault = fault_in_name("player", name, *limits_); !fault.empty()) {
      throw Refusal{Reason::bad_request, std::move(fault)};
    }
  }
}

void Admission::check_space(const Attempt& attempt, const RoomOptions& options) const {
  const RoomListing listing = attempt.room ? attempt.room->listing() : RoomListing{};
  const bool spectator = attempt.seats.empty();
  if (spectator && listing.spectators >= options.spectators) {
    throw Refusal{Reason::room_full,
                  "the room is full: it takes " + std::to_string(options.spectators) + " spectators"};
  }
  if (!spectator && !listing.joinable) throw Refusal{Reason::not_joinable, "the room takes no new players"};
  if (listing.players + attempt.new_seats() > options.size) {
    throw Refusal{Reason::room_full, "the room is full: it has " + std::to_string(options.size) + " seats"};
  }
  if (attempt.room && !attempt.room->simulation().has_base()) throw no_base_to_join();

  if (lobbies_->occupancy() + std::max(attempt.new_seats(), 1) > limits_->players) {
    throw Refusal{Reason::server_full, "the server is full: it takes " + std::to_string(limits_->players) + " players"};
  }
}

// Seats and rooms outlast their connections, so a limit on those alone would let one address take them all.
void Admission::check_origin(const Attempt& attempt) const {
  const Address from = attempt.client.connection.address();
  if (from.is_loopback()) return;
  const Origin origin = origin_of(from);
  int seats = attempt.new_seats();
  int rooms = 1;
  for (const Room* room : lobbies_->rooms()) {
    seats += room->seats().taken_from(origin);
    rooms += room->is_open() && room->opened_from == origin ? 1 : 0;
  }
  if (seats > limits_->seats_per_address) {
    throw Refusal{Reason::over_limit,
                  "one address can hold at most " + std::to_string(limits_->seats_per_address) + " seats"};
  }
  if (!attempt.room && rooms > limits_->rooms_per_address) {
    throw Refusal{Reason::over_limit,
                  "one address can open at most " + std::to_string(limits_->rooms_per_address) + " rooms"};
  }
}

void Admission::ask_for_review(const Attempt& attempt) {
  RemoteClient& client = attempt.client;
  const JoinOptions& request = attempt.join.options;
  if (attempt.join.ticket_withheld) {
    throw Refusal{Reason::untrusted,
                  "this lobby needs a ticket, which only goes to a server that has proved itself: join by its invite"};
  }
  client.review = {attempt.join, attempt.now + limits_->review_timeout};
  client.review->join.options.room = attempt.place.full_name();
  reporter_->events.post({.kind = ServerEvent::Kind::join_requested,
                          .room = attempt.place.full_name(),
                          .name = request.names.empty() ? std::string{} : request.names.front(),
                          .text = request.ticket,
                          .request = {client.connection.link(), ++client.reviews_asked},
                          .address = client.connection.address(),
                          .seats = static_cast<int>(request.names.size())});
}

void Admission::open_room(Attempt& attempt, RoomOptions options) {
  const JoinOptions& request = attempt.join.options;
  options.password = request.room_password;
  const bool has_creator = request.open == Open::as_creator && !attempt.seats.empty();
  attempt.room = &lobbies_->open(
      attempt.place, {.config = {.options = std::move(options), .has_creator = has_creator},
                      .settings = attempt.place.lobby->rules ? std::nullopt : std::optional{request.settings},
                      .opener = &attempt.client.login.game()});
  attempt.room->opened_from = origin_of(attempt.client.connection.address());
}

void Admission::enter(Attempt& attempt) {
  RemoteClient& client = attempt.client;
  const msg::Join& join = attempt.join;
  Room& room = *attempt.room;
  for (std::size_t index = 0; index < attempt.seats.size(); ++index) {
    if (attempt.seats[index]) continue;
    Bytes profile = index == 0 && attempt.verdict ? attempt.verdict->profile : Bytes{};
    attempt.seats[index] = &room.seats().add(join.options.names[index], std::move(profile),
                                             static_cast<std::uint32_t>(factory_->random()));
  }

  const msg::Welcome welcome{.visit = join.visit,
                             .command_size = static_cast<std::uint32_t>(limits_->command_size),
                             .commands_per_second = static_cast<std::uint32_t>(limits_->commands_per_second)};
  room.guard([&] {
    const std::shared_ptr<Member> member = room.admit(client.connection, join, attempt.seats, welcome, attempt.now);
    client.member = member;
    client.room = &room;
    client.connection.set_reliable_live(join.preferences.reliable_live);
    member->feeds().follow(join.preferences.follow);
    for (const msg::StartFeed& request : join.feeds) {
      client.start_feed(*member, request, attempt.now);
      if (join.one_feed && includes(room.modes(), request.feed)) break;
    }
  });
}

}  // namespace netcore::detail
