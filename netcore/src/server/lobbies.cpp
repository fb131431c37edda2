#include "server/lobbies.hpp"

#include <algorithm>
#include <stdexcept>

#include "netcore/text.hpp"
#include "server/saved_world.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {
namespace {

// Rooms tick in groups this far apart: spread out, so that none waits long for the others, yet sharing wake-ups.
constexpr Duration phase_step = std::chrono::milliseconds{10};

template <class Range, class Predicate>
Lobby* first_that(Range& lobbies, Predicate wanted) {
  const auto found = std::ranges::find_if(lobbies, wanted);
  return found == lobbies.end() ? nullptr : &*found;
}

std::string fault_in_settings(ByteView settings) {
  return settings.size() > max_world_size ? "the settings are larger than the limit of 16 MiB" : "";
}

void make_world(Room::Start& start, const Lobby& lobby, const Lobbies::Opening& opening) {
  RoomInfo& info = start.info;
  if (!opening.saved_world) {
    info.settings = opening.settings.value_or(lobby.settings);
    start.world = first_world(*lobby.rules, info);
  } else {
    const SavedWorld saved = import_world(lobby.rules->id(), *opening.saved_world);
    info.settings = opening.settings.value_or(saved.settings);
    start.world = load_world(*lobby.rules, info, saved.keyframe);
  }
}

}  // namespace

std::string fault_in_name(std::string_view what, std::string_view name, const Limits& limits) {
  const std::string whose = "a " + std::string{what} + "'s name ";
  if (name.empty()) return whose + "cannot be empty";
  if (std::ssize(name) > limits.name_size)
    return whose + "can have at most " + std::to_string(limits.name_size) + " bytes";
  if (!is_printable(name)) return whose + "must be UTF-8 text with no control characters";
  if ((what == "room" || what == "lobby") && name.find('/') != std::string_view::npos)
    return whose + "cannot have a '/'";
  return {};
}

Room* Lobby::find(std::string_view name) const {
  const auto found = rooms.find(name);
  return found != rooms.end() && found->second->is_open() ? found->second.get() : nullptr;
}

void Lobbies::add(std::shared_ptr<const Rules> rules, Bytes settings, LobbyOptions options) {
  if (!rules && options.rooms.modes == Mode::state) throw std::invalid_argument{"a relay lobby has no state feed"};
  if (!rules) options.rooms.modes = Mode::frame;
  for (const std::string& fault : {fault_in_name("lobby", options.name, context_->limits()), fault_in(options.rooms),
                                   fault_in_settings(settings)}) {
    if (!fault.empty()) throw std::invalid_argument{fault};
  }
  if (rules && rules->differs_from_clients() && options.rooms.modes != Mode::state) {
    throw std::invalid_argument{
        "frame clients would lack this game's own step or referee: set the lobby's modes to Mode::state"};
  }
  if (first_that(lobbies_, [&](const Lobby& lobby) { return lobby.options.name == options.name; })) {
    throw std::invalid_argument{"there is a lobby named \"" + options.name + "\" already"};
  }
  lobbies_.push_back({std::move(options), std::move(rules), std::move(settings)});
  if (context_->journals) resume(lobbies_.back());
}

void Lobbies::resume(Lobby& lobby) {
  for (RecoveredRoom& found : context_->journals->recover(lobby.options.name, lobby.rules.get())) {
    const std::string name = found.info.name;
    try {
      RoomCharter charter =
          RoomCharter::load(found.server_data).under(lobby.options.rooms, context_->key, found.info.id);
      if (lobby.rules && found.info.settings != lobby.settings) {
        context_->events.post({.room = name, .text = "the room resumes with the settings that it was opened with"});
      }
      install(lobby, {.info = std::move(found.info),
                      .charter = std::move(charter),
                      .rules = lobby.rules,
                      .world = std::move(found.world),
                      .relayed = std::move(found.frames),
                      .journal = std::move(found.journal)});
    } catch (const std::exception& error) {
      context_->events.post({.room = name, .text = std::string{"the room cannot be resumed: "} + error.what()});
    }
  }
}

Lobbies::Place Lobbies::locate(std::string_view name, std::string_view game) {
  Lobby* lobby = nullptr;
  if (const std::size_t slash = name.find('/'); slash != std::string_view::npos) {
    const std::string_view lobby_name = name.substr(0, slash);
    if (auto fault = fault_in_name("lobby", lobby_name, context_->limits()); !fault.empty()) {
      throw Refusal{Reason::bad_request, std::move(fault)};
    }
    lobby = first_that(lobbies_, [&](const Lobby& one) { return one.options.name == lobby_name; });
    if (!lobby) throw Refusal{Reason::no_such_room, "the server has no lobby named \"" + std::string{lobby_name} + '"'};
    name.remove_prefix(slash + 1);
  } else {
    lobby = first_that(lobbies_, [&](const Lobby& one) { return one.rules && one.rules->id().name == game; });
    if (!lobby && !game.empty()) lobby = first_that(lobbies_, [](const Lobby& one) { return !one.rules; });
    if (!lobby && lobbies_.empty()) throw Refusal{Reason::no_such_room, "the server hosts no game"};
    if (!lobby) lobby = &lobbies_.front();
  }
  if (auto fault = fault_in_name("room", name, context_->limits()); !name.empty() && !fault.empty()) {
    throw Refusal{Reason::bad_request, std::move(fault)};
  }
  return {lobby, std::string{name}};
}

Room& Lobbies::open(const Place& place, const Opening& opening) {
  Lobby& lobby = *place.lobby;
  if (lobby.find(place.room))
    throw Refusal{Reason::room_exists, "the room \"" + place.full_name() + "\" is open already"};
  for (const std::string& fault :
       {fault_in(opening.options, lobby.options.rooms), opening.settings ? fault_in_settings(*opening.settings) : ""}) {
    if (!fault.empty()) throw Refusal{Reason::bad_request, fault};
  }
  if (std::ranges::count_if(rooms_, &Room::is_open) >= context_->limits().rooms) {
    throw Refusal{Reason::over_limit,
                  "the server has its limit of " + std::to_string(context_->limits().rooms) + " rooms"};
  }

  Room::Start start{
      .info = {.name = place.full_name(), .id = context_->random(), .tick_rate = opening.options.tick_rate},
      .rules = lobby.rules};
  RoomInfo& info = start.info;
  start.charter = RoomCharter::of(opening.options, context_->key, info.id, opening.has_creator);
  if (lobby.rules) {
    info.game = lobby.rules->id().name;
    info.game_version = lobby.rules->id().version;
    info.assets_hash = lobby.rules->assets_hash();
    make_world(start, lobby, opening);
    // Every client learns the room's id, so the referee's dice must not follow from it.
    start.world->core().referee_seed = context_->random();
    start.world->core().finished = start.world->core().closed = false;
  } else {
    info.relay = true;
    info.game = opening.opener->game;
    info.game_version = opening.opener->game_version;
    info.assets_hash = opening.opener->assets_hash;
    info.settings = opening.settings.value_or(Bytes{});
  }
  return install(lobby, std::move(start));
}

Room& Lobbies::install(Lobby& lobby, Room::Start start) {
  const auto phases = static_cast<std::uint64_t>(std::max<std::int64_t>(1, start.info.tick_period() / phase_step));
  start.phase = phase_step * static_cast<std::int64_t>(rooms_opened_++ % phases);
  start.lobby_options = &lobby.options.rooms;
  const std::string name = start.info.name.substr(lobby.options.name.size() + 1);
  auto room = std::make_shared<Room>(*context_, std::move(start));

  // Of two journals under one name, the newer room is the one that clients know.
  if (Room* older = lobby.find(name)) older->close({Reason::room_closed, "a newer room has its name"});
  forget_closed();
  rooms_.push_back(room.get());
  return *(lobby.rooms[name] = std::move(room));
}

void Lobbies::update() {
  for (Room* room : rooms_) {
    if (room->is_open() && (room->next_update() <= context_->now || room->is_waiting())) room->update();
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
    listings.push_back({lobby.options.name, std::string{lobby.rules ? lobby.rules->id().name : ""}});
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
