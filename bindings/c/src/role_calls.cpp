// The calls that take several kinds of handle.
#include "convert.hpp"
#include "roles.hpp"
#include "schema_simulation.hpp"

using namespace netcore;
using namespace netcore::c_api;

int64_t netcore_now() { return Duration{now().time_since_epoch()}.count(); }

netcore_result netcore_update(netcore_handle handle, int64_t now) {
  return with<Updated>(handle, [&](Updated& object) {
    if (now < 0 || now > INT64_MAX / 2) throw std::invalid_argument{"now must be from 0 to 2^62 nanoseconds"};
    object.run_update(Time{std::chrono::duration_cast<Time::duration>(Duration{now})});
  });
}

netcore_result netcore_wait(netcore_handle handle, int32_t milliseconds) {
  return with<Endpoint>(handle,
                        [&](Endpoint& end) { end.run_wait(std::chrono::milliseconds{std::max(milliseconds, 0)}); });
}

netcore_result netcore_read_world(netcore_handle handle, netcore_which which, netcore_mode feed, netcore_world* world) {
  return with<WorldSource>(handle, [&](const WorldSource& source) {
    sized(world, "world");
    std::optional<Feed> chosen;
    if (checked_enum(feed, NETCORE_MODE_STATE, "feed") != NETCORE_MODE_AUTOMATIC) {
      chosen = feed == NETCORE_MODE_FRAME ? Feed::frame : Feed::state;
    }
    const auto* found = source.find_world(checked_enum(which, NETCORE_WHICH_CONFIRMED, "kind of world"), chosen);
    write_sized(world, "world", found ? SchemaSimulation::of(*found).view() : netcore_world{});
    return found != nullptr;
  });
}

netcore_result netcore_checksum(netcore_handle handle, uint32_t* checksum) {
  return with<WorldSource>(handle, [&](const WorldSource& source) {
    const auto* found = source.find_world(NETCORE_WHICH_CONFIRMED, {});
    *required(checksum, "checksum") = found ? SchemaSimulation::of(*found).checksum() : 0;
    return found != nullptr;
  });
}

netcore_result netcore_poll_event(netcore_handle handle, void* event, netcore_fired* fired) {
  return with<WorldSource>(handle, [&](WorldSource& source) {
    if (source.game().event.size() > 0) required(event, "event");
    while (const auto packed = source.next_event()) {
      Value value{source.game().event};
      if (!detail::try_unpack(packed->event, value.loader())) continue;
      value.copy_to(event);
      if (fired) *fired = {packed->tick.value, packed->cancelled};
      return true;
    }
    return false;
  });
}

netcore_result netcore_list_room(netcore_handle handle, uint32_t index, netcore_room_listing* room) {
  return with<Endpoint>(handle, [&](Endpoint& end) {
    sized(room, "room");
    std::size_t left = index;
    for (const LobbyListing& lobby : end.listed_lobbies(index == 0)) {
      if (left >= lobby.rooms.size()) {
        left -= lobby.rooms.size();
        continue;
      }
      const RoomListing& found = lobby.rooms[left];
      write_sized(room, "room",
                  {.players = found.players,
                   .name = found.name.c_str(),
                   .game = lobby.game.c_str(),
                   .size = found.size,
                   .spectators = found.spectators,
                   .tick_rate = found.tick_rate,
                   .modes = to_c(found.modes),
                   .locked = found.locked,
                   .joinable = found.joinable});
      return true;
    }
    return false;
  });
}

netcore_result netcore_kick(netcore_handle handle, uint32_t player, const char* why) {
  return with<Moderator>(handle, [&](Moderator& room) { room.kick_player(PlayerId{player}, text_of(why)); });
}

netcore_result netcore_switch_everyone(netcore_handle handle, netcore_mode mode) {
  return with<Moderator>(handle, [&](Moderator& room) { room.switch_all(mode_from(mode)); });
}

netcore_result netcore_network_create(uint64_t seed, netcore_handle* network) {
  return create(network, [&] { return std::make_shared<NetworkObject>(seed); });
}
