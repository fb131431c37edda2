// What travels on the reliable channels. docs/reference/protocol.md tells the order.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "netcore/detail/fields.hpp"
#include "netcore/room.hpp"
#include "wire/room_info.hpp"

namespace netcore::detail {

inline constexpr std::uint8_t protocol_version = 1;

// Rises with each start of a feed. Whatever carries an older one is dropped.
using Epoch = std::uint32_t;
// Rises with each room that a client asks for, for the same purpose.
using Visit = std::uint32_t;

// How far a client's commands may run ahead of those it has seen confirmed: the width of SeatLedger::refusals.
inline constexpr std::uint32_t command_window = 64;

namespace msg {

// Hello and Goodbye keep their form and place in every version, so that a mismatch can always be explained.
struct Hello {
  std::uint8_t protocol = protocol_version;
};

struct Goodbye {
  Reason reason = Reason::left;
  std::string text;
  std::optional<Visit> visit;  // if given, the client is only out of that room, and the link stays
};

struct Login {
  std::string password;
  std::string game;
  std::uint32_t game_version = 0;
  std::uint64_t assets_hash = 0;
};

struct StartFeed {
  Feed feed = Feed::frame;
  Epoch epoch = 0;
  Base base = Base::cheapest;
  std::optional<Tick> have;  // the tick of the world that the client still has...
  std::uint64_t run = 0;     // ...and the run of the room that it came from
  bool repair = false;       // that world's hash was wrong
};

struct StopFeed {
  Feed feed = Feed::frame;
};

struct Preferences {
  PlayerId follow;
  bool reliable_live = false;
};

struct Join {
  Visit visit = 0;
  JoinOptions options;
  std::vector<StartFeed> feeds;
  Preferences preferences;
  // These two find the seats of a join whose answer was lost, and tell a late copy of it from a newer one.
  std::uint64_t secret = 0;
  std::uint32_t attempt = 0;
};

struct Leave {};

struct Command {
  std::uint8_t seat = 0;
  std::uint32_t number = 0;
  Tick tick;
  Bytes payload;
};

struct Hash {
  Tick tick;
  std::uint32_t hash = 0;
};

struct ListLobbies {};

struct Kick {
  PlayerId player;
};

struct SwitchMode {
  Mode mode = Mode::frame;
};

// A live packet, for a client that wants to see what TCP would do.
struct Live {
  Bytes packet;
};

struct LoggedIn {};

// The clients of a relay room disagree, and this one is not among the most.
struct HashesDiffer {
  Tick tick;
};

struct SeatGrant {
  PlayerId player;
  std::string token;
  Packed held;                     // the last input that entered a frame; empty if none did
  std::uint32_t last_command = 0;  // the last that the server has taken
};

struct Welcome {
  Visit visit = 0;
  RoomInfo info;
  RoomListing listing;
  std::uint64_t run = 0;  // changes when a room resumes from its journal, which may have lost its end
  Tick tick;
  std::vector<SeatGrant> seats;
  bool creator = false;
  std::optional<Tick> first_input;  // in a room that waits for inputs, the first that it will wait for
  std::uint32_t command_size = 0;
  std::uint32_t commands_per_second = 0;
};

struct FrameBase {
  enum class Kind : std::uint8_t { keyframe, resume, first_world };

  Epoch epoch = 0;
  Kind kind = Kind::keyframe;
  Bytes keyframe;
  Tick server_tick;
};

struct Frames {
  Epoch epoch = 0;
  Tick first;
  std::uint32_t count = 0;
  Bytes bits;
};

// A base, or a snapshot too large for a datagram.
struct Snapshot {
  Epoch epoch = 0;
  Tick tick;
  Bytes bits;
};

struct Lobbies {
  std::vector<LobbyListing> lobbies;
};

// The room now allows these, and has stopped any other feed.
struct Modes {
  Mode allowed = Mode::both;
};

}  // namespace msg

// The control channel, each way. Add new kinds at the end.
using ClientMessage =
    std::variant<msg::Hello, msg::Login, msg::Join, msg::Leave, msg::StartFeed, msg::StopFeed, msg::Preferences,
                 msg::Command, msg::Hash, msg::ListLobbies, msg::Kick, msg::SwitchMode, msg::Live>;
using ServerMessage = std::variant<msg::Goodbye, msg::LoggedIn, msg::HashesDiffer, msg::Live>;
// The history channel, from the server.
using BulkMessage =
    std::variant<msg::Welcome, msg::FrameBase, msg::Frames, msg::Snapshot, msg::Lobbies, msg::Modes, msg::SwitchMode>;

Bytes encode(const ClientMessage& message);
Bytes encode(const ServerMessage& message);
Bytes encode(const BulkMessage& message);

// These throw DecodeError.
ClientMessage decode_client_message(ByteView bytes);
ServerMessage decode_server_message(ByteView bytes);
BulkMessage decode_bulk_message(ByteView bytes);

}  // namespace netcore::detail
