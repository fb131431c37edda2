#include "server/admission.hpp"

#include <algorithm>
#include <string>

namespace netcore::detail {
namespace {

using Open = JoinOptions::Open;

std::string quoted(const std::string& text) { return '"' + text + '"'; }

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
std::string pick_room(const Lobby& lobby, const msg::Login& client, const msg::Join& join, const SecretKey& key) {
  const std::string& password = join.options.room_password;
  std::string best;
  int most_players = -1;
  for (const auto& [name, room] : lobby.rooms) {
    const RoomListing listing = room->listing();
    if (!room->seats_taken_with(join.secret).empty()) return name;
    const bool fits = join.options.open != Open::as_creator && room->is_open() && listing.locked != password.empty() &&
                      room->charter().opens_with(password, key, room->info().id) && listing.joinable &&
                      listing.players + std::ssize(join.options.names) <= listing.size &&
                      allows_a_feed(listing.modes, join) && !mismatch(client, lobby, room.get());
    if (fits && listing.players > most_players) {
      best = name;
      most_players = listing.players;
    }
  }
  for (std::size_t number = 1; best.empty(); ++number) {
    if (!lobby.find("room-" + std::to_string(number))) best = "room-" + std::to_string(number);
  }
  return best;
}

RoomOptions wished_options(const Lobby& lobby, const JoinOptions& join) {
  RoomOptions options = lobby.options.rooms;
  const RoomWishes& wishes = join.wishes;
  if (wishes.size > options.size) {
    throw Refusal{Reason::over_limit, "rooms in this lobby have at most " + std::to_string(options.size) + " seats"};
  }
  if (auto fault = fault_in_modes(wishes.modes.value_or(options.modes), options); !fault.empty()) {
    throw Refusal{Reason::mode_forbidden, std::move(fault)};
  }
  // A relay lobby cannot know what its games need.
  if (lobby.rules && (wishes.tick_rate > options.tick_rate || wishes.input_wait > options.input_wait)) {
    throw Refusal{Reason::over_limit, "a room cannot tick faster, or wait longer for inputs, than its lobby allows"};
  }
  options.size = wishes.size.value_or(options.size);
  options.tick_rate = wishes.tick_rate.value_or(options.tick_rate);
  options.modes = wishes.modes.value_or(options.modes);
  options.input_wait = wishes.input_wait.value_or(options.input_wait);
  if (!options.password.empty() &&
      !same_secret(std::as_bytes(std::span{options.password}), std::as_bytes(std::span{join.room_password}))) {
    throw Refusal{Reason::wrong_password, "wrong password for the rooms of the lobby " + quoted(lobby.options.name)};
  }
  options.password = join.room_password;
  if (auto fault = fault_in(options); !fault.empty()) throw Refusal{Reason::bad_request, std::move(fault)};
  return options;
}

}  // namespace

void Admission::join(Connection& connection, const msg::Join& join, const Verdict* verdict) {
  try {
    try_join(connection, join, verdict);
  } catch (const Refusal& refusal) {
    connection.turn_away(join.visit, refusal);
  } catch (const std::exception& error) {
    connection.turn_away(join.visit, {Reason::room_failed, std::string{"the room could not open: "} + error.what()});
  }
}

void Admission::try_join(Connection& connection, const msg::Join& join, const Verdict* verdict) {
  const JoinOptions& request = join.options;
  const msg::Login& client = *connection.login;
  check_request(join);
  Lobbies::Place place = lobbies_->locate(request.room, client.game);
  const Lobby& lobby = *place.lobby;
  if (place.room.empty()) place.room = pick_room(lobby, client, join, context_->key);
  Room* room = lobby.find(place.room);
  if (auto refusal = mismatch(client, lobby, room)) throw std::move(*refusal);
  // A relay cannot tell whether the client's game would read the profile as it was meant.
  if (!lobby.rules && verdict && !verdict->profile.empty()) {
    if (auto refusal = mismatch(client, verdict->game, client.assets_hash)) throw std::move(*refusal);
  }

  if (const std::string* why = room ? room->why_kicked(join.secret) : nullptr) throw Refusal{Reason::kicked, *why};

  std::vector<Seat*> seats = returning_seats(room, join);
  const auto overtaken = [&](const Seat* seat) {
    return seat && seat->join_secret == join.secret && seat->join_attempt > join.attempt;
  };
  if (std::ranges::any_of(seats, overtaken)) return connection.drop();
  // The join of a client that has crashed may arrive after that of its successor.
  const auto has_newer_holder = [&](const Seat* seat) {
    return seat && seat->member() && seat->join_secret != join.secret &&
           seat->member()->connection().link() > connection.link();
  };
  if (std::ranges::any_of(seats, has_newer_holder))
    throw Refusal{Reason::replaced, "a newer connection holds this seat"};
  if (Seat* given = room && verdict ? room->find_seat(verdict->seat) : nullptr) {
    if (!seats.empty() && !given->is_leaving() && std::ranges::count(seats, given) == 0) seats.front() = given;
  }
  const auto new_seats = static_cast<int>(std::ranges::count(seats, nullptr));
  const bool returning = !seats.empty() && new_seats == 0;

  if (!room && (request.open == Open::never || !lobby.options.clients_open_rooms)) {
    throw Refusal{Reason::no_such_room, "there is no room " + quoted(place.full_name())};
  }
  if (room && !returning && request.open == Open::as_creator) {
    throw Refusal{Reason::room_exists, "the room " + quoted(place.full_name()) + " is open already"};
  }
  if (room && !returning && !room->charter().opens_with(request.room_password, context_->key, room->info().id)) {
    throw Refusal{Reason::wrong_password, "wrong password for the room " + quoted(place.full_name())};
  }
  const RoomOptions options = room ? room->options() : wished_options(lobby, request);
  // The modes may have changed while a client was away. The welcome makes it switch.
  if (!returning && !is_reconnecting(join) && !allows_a_feed(options.modes, join)) {
    throw Refusal{Reason::mode_forbidden, "this room only allows " + std::string{name_of(options.modes)} + " sync"};
  }
  // The verdict may name a seat that the room holds, and then even a full room has space.
  if (!returning && lobby.options.review_joins && !verdict) return ask_for_review(connection, join, place);
  if (!returning) check_space(room, options, new_seats, seats.empty());
  if (!returning) check_share(connection.address(), new_seats, !room);

  if (!room) {
    room = &lobbies_->open(place, {.options = options,
                                   .has_creator = request.open == Open::as_creator && !seats.empty(),
                                   .settings = lobby.rules ? std::nullopt : std::optional{request.settings},
                                   .opener = &client});
    room->opened_from = connection.address().host;
  }
  for (std::size_t index = 0; index < seats.size(); ++index) {
    if (!seats[index])
      seats[index] = &room->add_seat(request.names[index], index == 0 && verdict ? verdict->profile : Bytes{});
  }
  room->guard([&] { room->admit(connection, join, seats); });
}

void Admission::check_request(const msg::Join& join) const {
  if (join.options.names.size() > max_local_seats) {
    throw Refusal{Reason::over_limit, "one connection can hold at most " + std::to_string(max_local_seats) + " seats"};
  }
  if (join.feeds.size() > 2) throw Refusal{Reason::bad_request, "there are only two feeds"};
  for (const std::string& name : join.options.names) {
    if (auto fault = fault_in_name("player", name, context_->limits()); !fault.empty()) {
      throw Refusal{Reason::bad_request, std::move(fault)};
    }
  }
}

void Admission::check_space(const Room* room, const RoomOptions& options, int new_seats, bool spectator) const {
  const RoomListing listing = room ? room->listing() : RoomListing{};
  if (spectator && listing.spectators >= options.spectators) {
    throw Refusal{Reason::room_full,
                  "the room is full: it takes " + std::to_string(options.spectators) + " spectators"};
  }
  if (!spectator && !listing.joinable) throw Refusal{Reason::not_joinable, "the room takes no new players"};
  if (listing.players + new_seats > options.size) {
    throw Refusal{Reason::room_full, "the room is full: it has " + std::to_string(options.size) + " seats"};
  }
  if (room && room->info().relay && !room->log().is_whole()) {
    throw Refusal{Reason::over_limit, "this relay room's history has outgrown its log, so nobody can join"};
  }

  int present = 0;
  for (const Room* other : lobbies_->rooms()) present += other->occupancy();
  if (present + std::max(new_seats, 1) > context_->limits().players) {
    throw Refusal{Reason::server_full,
                  "the server is full: it takes " + std::to_string(context_->limits().players) + " players"};
  }
}

// Seats and rooms outlast their connections, so a limit on those alone would let one address take them all.
void Admission::check_share(Address from, int new_seats, bool opens_room) const {
  if (from.is_loopback()) return;
  int seats = new_seats;
  int rooms = 1;
  for (const Room* room : lobbies_->rooms()) {
    seats += room->seats_taken_from(from.host);
    rooms += room->is_open() && room->opened_from == from.host ? 1 : 0;
  }
  const Limits& limits = context_->limits();
  if (seats > limits.seats_per_address) {
    throw Refusal{Reason::over_limit,
                  "one address can hold at most " + std::to_string(limits.seats_per_address) + " seats"};
  }
  if (opens_room && rooms > limits.rooms_per_address) {
    throw Refusal{Reason::over_limit,
                  "one address can open at most " + std::to_string(limits.rooms_per_address) + " rooms"};
  }
}

// One for each name, and null where the client needs a new one.
std::vector<Seat*> Admission::returning_seats(const Room* room, const msg::Join& join) const {
  std::vector<Seat*> seats(join.options.names.size());
  if (!room) return seats;
  for (std::size_t index = 0; index < std::min(seats.size(), join.options.tokens.size()); ++index) {
    Seat* seat = room->seat_of_token(join.options.tokens[index]);
    if (seat && !seat->is_leaving() && std::ranges::count(seats, seat) == 0) seats[index] = seat;
  }
  if (std::ranges::count(seats, nullptr) == 0) return seats;
  std::vector<Seat*> unanswered = room->seats_taken_with(join.secret);
  return unanswered.size() == seats.size() ? unanswered : seats;
}

void Admission::ask_for_review(Connection& connection, const msg::Join& join, const Lobbies::Place& place) {
  connection.review = {join, context_->now + context_->limits().review_timeout};
  connection.review->join.options.room = place.full_name();
  context_->events.post({.kind = ServerEvent::Kind::join_requested,
                         .room = place.full_name(),
                         .name = join.options.names.empty() ? std::string{} : join.options.names.front(),
                         .text = join.options.ticket,
                         .request = {connection.link(), ++connection.reviews_asked},
                         .address = connection.address(),
                         .seats = static_cast<int>(join.options.names.size())});
}

}  // namespace netcore::detail
