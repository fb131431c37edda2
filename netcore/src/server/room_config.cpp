#include "server/room_config.hpp"

#include <algorithm>
#include <utility>

#include "wire/serializers.hpp"

namespace netcore::detail {
namespace {

constexpr std::uint8_t stored_room_version = 2;

}  // namespace

void serialize(auto& archive, RoomLock& lock) { archive(lock.digest); }
void serialize(auto& archive, Handover& handover) { archive(handover.id, handover.server, handover.place); }
void serialize(auto& archive, InheritedToken& token) { archive(token.player, token.wrapped); }

// Each version adds to the end of the one before.
void serialize(auto& archive, StoredRoom& room) {
  std::uint8_t version = stored_room_version;
  archive(version);
  if (version < 1 || version > stored_room_version) fail_to_decode("the room's options are from a newer version");
  RoomConfig& config = room.config;
  archive(config.options, config.lock, config.has_creator);
  if (version == 1) return;
  if (config.lock) archive(config.lock->wrapped_key);
  archive(config.host_named_modes, room.relay_keyframe, room.key_fingerprint, config.muted, config.handover,
          config.arrived_by, config.inherited_tokens);
}

void RoomConfig::set_options(RoomOptions changed, const RoomKeys& keys) {
  if (!changed.password.empty()) lock = keys.lock(std::exchange(changed.password, {}));
  options = std::move(changed);
}

void RoomConfig::follow(const LobbyPolicy& lobby, const RoomKeys& keys) {
  RoomOptions next = lobby.defaults();
  next.tick_rate = options.tick_rate;
  next.input_wait = options.input_wait;
  next.size = std::min(next.size, options.size);
  next.spectators = std::min(next.spectators, options.spectators);
  host_named_modes = host_named_modes && lobby.lets_host_name(options.modes);
  const bool has_one_feed = options.modes == Mode::frame || options.modes == Mode::state;
  if (host_named_modes || (has_one_feed && lobby.feeds() == Mode::both)) next.modes = options.modes;
  if (lock) next.password.clear();
  set_options(std::move(next), keys);
}

Bytes pack_room(StoredRoom room, const LobbyPolicy& lobby, const RoomKeys& keys) {
  std::optional<RoomLock>& lock = room.config.lock;
  if (lock && keys.opens(*lock, lobby.defaults().password)) lock.reset();
  room.key_fingerprint = keys.fingerprint();
  return to_bytes(room);
}

StoredRoom unpack_room(ByteView bytes) { return from_bytes<StoredRoom>(bytes); }

}  // namespace netcore::detail
