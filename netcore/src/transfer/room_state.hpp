// A room on its way to another server. docs/reference/protocol.md tells the order of the messages.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "frame_sync/keyframe_source.hpp"
#include "netcore/detail/world_core.hpp"
#include "netcore/server_options.hpp"
#include "rendezvous/join_code.hpp"
#include "security/password.hpp"
#include "wire/room_info.hpp"

namespace netcore::detail {

struct SeatState {
  Player player;
  Digest token{};
  std::uint64_t join_secret = 0;
  std::uint32_t join_attempt = 0;
  std::optional<Address> address;
  bool leaving = false;
  // A relay room has no world to hold these.
  Packed held;
  SeatLedger ledger;
};

// All that a room is, beside its world and its frames. It holds every seat's token, and no key of a server's.
struct RoomState {
  std::uint64_t run = 0;
  RoomOptions options;
  std::optional<PasswordKey> lock;
  bool has_creator = false;
  bool host_named_modes = false;
  std::vector<PlayerId> muted;
  PlayerId last_player;
  std::vector<SeatState> seats;
  Bytes outbox;
  std::optional<CodeOwnership> join_code;  // only for a standby
};

// Random. Until the room has been handed over only the two servers know it, so a client that brings it proves that.
using TransferId = std::uint64_t;

namespace fleet {

struct Offer {
  RoomInfo info;
  int seats = 0;
  int spectators = 0;
  std::optional<PasswordKey> password;  // the old server's, which its players know
  std::vector<Ban> bans;
  std::vector<Ban> lifted;
};

struct Accept {
  std::string public_address;
};

// These five make a copy of the room, and keep it current.
struct History {
  Keyframe first;
};

struct Frames {
  std::uint32_t count = 0;
  Bytes bits;
};

struct World {
  Keyframe keyframe;  // in a relay room, the last that its players agreed on
};

struct Step {
  Bytes frame;  // and a flag, and if that is set the frame's outcome
  Bytes outbox_changes;
};

// No tick follows, unless the move fails.
struct Seal {
  Tick tick;
  std::uint32_t hash = 0;
};

struct Ready {};

// With what the old server's program has given the room since its last tick.
struct Commit {
  std::vector<Bytes> commands;
  std::vector<EmittedEvent> messages;
};

struct Done {};

// From the new server, it is a promise never to play this copy.
struct Fail {
  std::string why;
};

using Body = std::variant<Offer, Accept, History, Frames, World, Step, RoomState, Seal, Ready, Commit, Done, Fail>;

struct Message {
  TransferId id = 0;
  Body body;
};

Bytes encode(const Message& message);
// Throws DecodeError.
Message decode(ByteView bytes);

}  // namespace fleet
}  // namespace netcore::detail
