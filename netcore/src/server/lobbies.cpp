#include "server/lobbies.hpp"

#include <algorithm>
#include <stdexcept>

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
  LobbyPolicy policy{std::move(options.rooms), rules.get()};
  Lobby& lobby = lobbies_.emplace_back(Lobby{{std::move(policy), std::move(rules), std::move(settings)},
                                             options.name,
                                             options.clients_open_rooms,
                                             options.review_joins});
  reporter_->events.post({.kind = ServerEvent::Kind::lobby_opened, .room = lobby.name, .text = describe(lobby)});
  for (std::shared_ptr<Room>& room : factory_->resume_all(lobby, lobby.name)) install(lobby, std::move(room));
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

Room& Lobbies::install(Lobby& lobby, std::shared_ptr<Room> room) {
  const std::string name = room->info().name.substr(lobby.name.size() + 1);
  // Of two journals under one name, the newer room is the one that clients know.
  if (Room* older = lobby.find(name)) older->close({Reason::room_closed, "a newer room has its name"});
  forget_closed();
  rooms_.push_back(room.get());
  return *(lobby.rooms[name] = std::move(room));
}

void Lobbies::update(Time now) {
  for (Room* room : rooms_) {
    if (room->is_open() && (room->next_update() <= now || room->is_waiting())) room->update(now);
  }
  forget_closed();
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
