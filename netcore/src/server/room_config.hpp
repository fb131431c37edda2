#pragma once

#include <optional>

#include "frame_sync/keyframe_source.hpp"
#include "server/lobby_policy.hpp"
#include "server/room_keys.hpp"
#include "wire/messages.hpp"

namespace netcore::detail {

// A move that this server has committed to, and whose end it has not heard of.
struct Handover {
  std::uint64_t id = 0;
  std::string server;  // as this one dials it
  ServerPlace place;   // as clients do

  [[nodiscard]] msg::Redirect redirect() const { return {msg::Redirect::When::now, place, id}; }
};

// How a room is run.
struct RoomConfig {
  RoomOptions options;  // with no password
  std::optional<RoomLock> lock;
  bool has_creator = false;       // who is its first player
  bool host_named_modes = false;  // for this room, rather than for its lobby
  std::vector<PlayerId> muted;
  std::optional<Handover> handover;
  std::uint64_t arrived_by = 0;  // the id of the move that brought it here
  std::vector<InheritedToken> inherited_tokens;

  // The lock stays, unless the options have a password.
  void set_options(RoomOptions changed, const RoomKeys& keys);
  // For a room that resumes under a lobby whose options may have changed: only its own lock, and its choices within
  // the lobby's, stay.
  void follow(const LobbyPolicy& lobby, const RoomKeys& keys);
};

// What a journal keeps of a room beside its frames. docs/guide/replays.md has the format.
struct StoredRoom {
  RoomConfig config;
  std::optional<Keyframe> relay_keyframe;
  std::optional<Digest> key_fingerprint;  // none from release 1.0
};

// Leaves out a lock that is only the lobby's, so that a resumed room follows the lobby's password.
Bytes pack_room(StoredRoom room, const LobbyPolicy& lobby, const RoomKeys& keys);
// Throws DecodeError.
StoredRoom unpack_room(ByteView bytes);

}  // namespace netcore::detail
