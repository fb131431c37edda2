#include "server/lobbies.hpp"

#include <algorithm>
#include <stdexcept>

#include "netcore/text.hpp"
#include "server/option_checks.hpp"

namespace netcore::detail {
namespace {

constexpr const char* settings_too_large = "the settings are larger than the limit of 16 MiB";

template <class Range, class Predicate>
Lobby* first_that(Range& lobbies, Predicate wanted) {
  const auto found = std::ranges::find_if(lobbies, wanted);
  return found == lobbies.end() ? nullptr : &*found;
}

// C++ cannot see a misspelt hook, so its author is told which were found.
std::string describe(const Lobby& lobby) {
  if (!lobby.rules) return "relays any game";
  return std::string{lobby.rules->id().name} + "; modes: " + std::string{name_of(lobby.policy.feeds())} +
         "; hooks: " + lobby.rules->hooks();
}

}  // namespace

Room* Lobby::find(std::string_view room) const {
  const auto found = rooms.find(room);
  return found != rooms.end() && found->second->is_open() ? found->second.get() : nullptr;
}

void Lobbies::add(std::shared_ptr<const Rules> rules, Bytes settings, LobbyOptions options) {
  if (auto fault = fault_in_name("lobby", options.name, *limits_); !fault.empty()) throw std::invalid_argument{fault};
  if (settings.size() > max_world_size) throw std::invalid_argument{settings_too_large};
  if (first_that(lobbies_, [&](const Lobby& lobby) { return lobby.name == options.name; })) {
    throw std::invalid_argument{"there is a lobby named \"" + options.name + "\" already"};
  }
  if (options.host_migration && !rules) throw std::invalid_argument{"a relay lobby has no host migration"};
  LobbyPolicy policy{std::move(options.rooms), rules.get()};
  Lobby& lobby =
      lobbies_.emplace_back(Lobby{{std::move(policy), std::move(rules), std::move(settings), options.host_migration},
                                  options.name,
                                  options.clients_open_rooms,
                                  options.review_joins});
  reporter_->events.post({.kind = ServerEvent::Kind::lobby_opened, .room = lobby.name, .text = describe(lobby)});
  for (std::shared_ptr<Room>& room : factory_->resume_all(lobby, lobby.name)) install(lobby, std::move(room));
}

void Lobbies::change(std::optional<GameId> game, Bytes settings, LobbyOptions options) {
  Lobby* lobby = first_that(lobbies_, [&](const Lobby& one) { return one.name == options.name; });
  if (!lobby || game != (lobby->rules ? std::optional{lobby->rules->id()} : std::nullopt)) {
    throw std::invalid_argument{"there is no lobby named " + in_quotes(options.name) + " for that game"};
  }
  if (settings.size() > max_world_size) throw std::invalid_argument{settings_too_large};
  lobby->policy = LobbyPolicy{std::move(options.rooms), lobby->rules.get()};
  lobby->settings = std::move(settings);
  lobby->clients_open_rooms = options.clients_open_rooms;
  lobby->review_joins = options.review_joins;
}

Lobbies::Place Lobbies::locate(std::string_view name, std::string_view game) {
  Lobby* lobby = nullptr;
  if (const std::size_t slash = name.find('/'); slash != std::string_view::npos) {
    const std::string_view lobby_name = name.substr(0, slash);
    if (auto fault = fault_in_name("lobby", lobby_name, *limits_); !fault.empty()) {
      throw Refusal{Reason::bad_request, std::move(fault)};
    }
    lobby = first_that(lobbies_, [&](const Lobby& one) { return one.name == lobby_name; });
    if (!lobby) throw Refusal{Reason::no_such_room, "the server has no lobby named \"" + std::string{lobby_name} + '"'};
    name.remove_prefix(slash + 1);
  } else {
    lobby = first_that(lobbies_, [&](const Lobby& one) { return one.rules && one.rules->id().name == game; });
    if (!lobby && !game.empty()) lobby = first_that(lobbies_, [](const Lobby& one) { return !one.rules; });
    if (!lobby && lobbies_.empty()) throw Refusal{Reason::no_such_room, "the server hosts no game"};
    if (!lobby) lobby = &lobbies_.front();
  }
  if (auto fault = fault_in_name("room", name, *limits_); !name.empty() && !fault.empty() && !lobby->find(name)) {
    throw Refusal{Reason::bad_request, std::move(fault)};
  }
  return {lobby, std::string{name}};
}

Room& Lobbies::open(const Place& place, const RoomFactory::Opening& opening) {
  if (place.lobby->find(place.room)) {
    throw Refusal{Reason::room_exists, "the room \"" + place.full_name() + "\" is open already"};
  }
  if (opening.settings && opening.settings->size() > max_world_size) {
    throw Refusal{Reason::bad_request, settings_too_large};
  }
  if (std::ranges::count_if(rooms_, &Room::is_open) >= limits_->rooms) {
    throw Refusal{Reason::over_limit, "the server has its limit of " + std::to_string(limits_->rooms) + " rooms"};
  }
  return install(*place.lobby, factory_->open(*place.lobby, place.full_name(), opening));
}

Lobbies::Place Lobbies::place_for(const RoomInfo& room) {
  Place place = locate(room.name);
  const Rules* rules = place.lobby->rules.get();
  const auto title = [](GameId game) { return printable(game.name) + " version " + std::to_string(game.version); };
  if (place.room.empty() || place.full_name() != room.name) throw Refusal{Reason::bad_request, "the room has no name"};
  if (room.relay != !rules || (rules && rules->id() != GameId{room.game, room.game_version})) {
    throw Refusal{Reason::version_mismatch,
                  "the new server has other rules: its lobby " + (rules ? "runs " + title(rules->id()) : "is a relay") +
                      ", and the room " +
                      (room.relay ? "is a relay" : "runs " + title({room.game, room.game_version}))};
  }
  if (rules && rules->assets_hash() != room.assets_hash) {
    throw Refusal{Reason::version_mismatch, "the new server has other rules: the game's assets differ"};
  }
  return place;
}

Room& Lobbies::adopt(const Place& place, RoomCopy copy, TransferId id, std::string from) {
  if (Room* namesake = place.lobby->find(place.room)) {
    if (!namesake->is_unused()) throw std::runtime_error{"the new server has a room of that name"};
    namesake->close({Reason::room_closed, "a room that has arrived takes its place"});
  }
  inherited_.erase(place.full_name());
  return install(*place.lobby, factory_->adopt(*place.lobby, std::move(copy), id, std::move(from)));
}

void Lobbies::forward(Room& room, const ServerPlace& place, Time now) {
  constexpr Duration least_forwarding = std::chrono::seconds{10};
  const Place own = locate(room.info().name);
  const Time until = now + std::max(room.options().seat_expiry, least_forwarding);
  own.lobby->forwards[own.room] = {place, until};
  next_forward_expiry_ = std::min(next_forward_expiry_, until);

  const std::string where = place.address.empty() ? "another host" : place.address;
  reporter_->events.post({.kind = ServerEvent::Kind::room_moved, .room = room.info().name, .text = where});
  room.send_away({msg::Redirect::When::now, place});
  room.close({Reason::room_closed, "the room has moved to " + where});
}

Forwards Lobbies::forwards() const {
  Forwards all;
  for (const Lobby& lobby : lobbies_) {
    for (const auto& [room, left] : lobby.forwards) all[lobby.name + '/' + room] = left.place;
  }
  return all;
}

// A standing room opens at the start, and only keeps the place of the one that has left.
const ServerPlace* Lobbies::inherited_forward(const Place& place) const {
  if (inherited_.empty()) return nullptr;
  const auto found = inherited_.find(place.full_name());
  const Room* room = place.lobby->find(place.room);
  return found == inherited_.end() || (room && !room->is_unused()) ? nullptr : &found->second;
}

bool Lobbies::is_elsewhere(const Place& place, std::uint64_t room_id) const {
  const Lobby& lobby = *place.lobby;
  if (lobby.arriving.contains(place.room) || inherited_forward(place)) return true;
  if (const Room* room = lobby.find(place.room))
    return room->is_paused() || (room_id != 0 && room->info().id != room_id);
  return room_id != 0 || standing_by || lobby.forwards.contains(place.room) || (draining && overflow);
}

void Lobbies::send_elsewhere(Connection& connection, const Place& place) const {
  const Room* room = place.lobby->find(place.room);
  const auto forward = place.lobby->forwards.find(place.room);
  msg::Redirect redirect{msg::Redirect::When::now};
  if (room && room->handover()) redirect = room->handover()->redirect();
  if (!room && !place.lobby->arriving.contains(place.room)) {
    redirect.place = forward != place.lobby->forwards.end() ? forward->second.place : overflow;
  }
  if (const ServerPlace* earlier = inherited_forward(place); earlier && !place.lobby->arriving.contains(place.room)) {
    redirect.place = *earlier;
  }
  connection.end_with(redirect);
}

int Lobbies::occupancy() const {
  int present = 0;
  for (const Room* room : rooms_) present += room->handover() ? 0 : room->occupancy();
  for (const Lobby& lobby : lobbies_) {
    for (const auto& [name, places] : lobby.arriving) present += places;
  }
  return present;
}

Room& Lobbies::install(Lobby& lobby, std::shared_ptr<Room> room) {
  const std::string name = room->info().name.substr(lobby.name.size() + 1);
  // Of two journals under one name, the newer room is the one that clients know.
  if (Room* older = lobby.find(name)) older->close({Reason::room_closed, "a newer room has its name"});
  forget_closed();
  lobby.forwards.erase(name);
  rooms_.push_back(room.get());
  return *(lobby.rooms[name] = std::move(room));
}

void Lobbies::update(Time now) {
  for (Room* room : rooms_) {
    if (room->is_open() && (room->next_update() <= now || room->is_waiting())) room->update(now);
  }
  forget_closed();
  if (!inherited_until_) inherited_until_ = now + std::chrono::minutes{1};
  if (now >= *inherited_until_) inherited_.clear();
  if (now < next_forward_expiry_) return;
  next_forward_expiry_ = Time::max();
  for (Lobby& lobby : lobbies_) {
    std::erase_if(lobby.forwards, [now](const auto& entry) { return entry.second.until <= now; });
    for (const auto& [name, left] : lobby.forwards) next_forward_expiry_ = std::min(next_forward_expiry_, left.until);
  }
}

void Lobbies::forget_closed() {
  if (std::erase_if(rooms_, [](const Room* room) { return !room->is_open(); }) == 0) return;
  for (Lobby& lobby : lobbies_) {
    std::erase_if(lobby.rooms, [](const auto& entry) { return !entry.second->is_open(); });
  }
}

Time Lobbies::next_update() const {
  Time next = Time::max();
  for (const Room* room : rooms_) next = std::min(next, room->next_update());
  return next;
}

void Lobbies::close_all(const Refusal& why) {
  for (Room* room : rooms_) room->close(why);
  forget_closed();
}

std::vector<LobbyListing> Lobbies::listings() const {
  std::vector<LobbyListing> listings;
  for (const Lobby& lobby : lobbies_) {
    listings.push_back({lobby.name, std::string{lobby.rules ? lobby.rules->id().name : ""}});
    for (const auto& [name, room] : lobby.rooms) {
      if (room->is_open()) listings.back().rooms.push_back(room->listing());
    }
  }
  return listings;
}

std::string_view Lobbies::first_game() const {
  return !lobbies_.empty() && lobbies_.front().rules ? lobbies_.front().rules->id().name : "";
}

}  // namespace netcore::detail
