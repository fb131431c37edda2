// What travels on the reliable channels. docs/reference/protocol.md tells the order.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "netcore/detail/fields.hpp"
#include "netcore/room.hpp"
#include "netcore/transport.hpp"
#include "wire/proofs.hpp"
#include "wire/room_info.hpp"

namespace netcore::detail {

inline constexpr std::uint8_t protocol_version = 2;

// Rises with each start of a feed. Whatever carries an older one is dropped.
using Epoch = std::uint32_t;
// Rises with each room that a client asks for, for the same purpose.
using Visit = std::uint32_t;

// How far a client's commands may run ahead of those it has seen confirmed: the width of SeatLedger::refusals.
inline constexpr std::uint32_t command_window = 64;

// Another server, as one names it to its clients.
struct ServerPlace {
  std::string address;  // loopback stands for the machine of the server that names it
  std::optional<PublicKey> key;
  std::optional<std::uint64_t> code;  // the join code that leads there

  template <class Archive>
  void serialize(Archive& archive) {
    archive(address, key, code);
  }
};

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
  enum class Role : std::uint8_t { person, bot, fleet };  // a server of the fleet proves its secret for a password

  std::string game;
  std::uint32_t game_version = 0;
  std::uint64_t assets_hash = 0;
  bool run_time_schema = false;
  Role role = Role::person;
  std::optional<PasswordShare> password;
};

// The server proves first, so that a false one gets no second guess by making the client dial again.
struct PasswordChallenge {
  PasswordReply reply;
};

struct PasswordProof {
  PasswordTag tag{};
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
  JoinOptions options;  // with no tokens, and with no ticket or password until the server has proved itself
  std::vector<TokenProof> tokens;
  bool ticket_withheld = false;
  std::optional<PasswordShare> room_password_withheld;
  bool room_password_differs = false;  // from the one that the server proved
  std::vector<StartFeed> feeds;
  bool one_feed = false;  // only the first of them that the room allows
  Preferences preferences;
  // These two find the seats of a join whose answer was lost, and tell a late copy of it from a newer one.
  std::uint64_t secret = 0;
  std::uint32_t attempt = 0;
  std::uint32_t schema_seen = 0;  // the hash of the server's, which the client has found to be its own
  // From a client that may have been sent on: no other room will do, and the old server has let this copy go.
  std::uint64_t room_id = 0;
  std::uint64_t handover = 0;
};

// The answer to a join while either end's types were declared at run time. If they fit, the client joins again.
struct Schema {
  Visit visit = 0;
  Bytes fields;
};

// The answer to a join that withholds a password which the server needs. The client then joins again.
struct RoomPasswordRequest {
  Visit visit = 0;
  std::optional<PasswordReply> reply;  // none if the server has no password to prove, as for a room that is not open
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

// A relay room gets its keyframes from its players. It asks all of them for a digest of their world at a coming tick,
// and fetches the world from one of the majority, a piece at a time.
struct KeyframeRequest {
  Tick tick;
};

struct KeyframeOffer {
  Tick tick;
  std::array<std::uint8_t, 32> digest{};
  std::uint32_t size = 0;
};

struct KeyframeFetch {
  Tick tick;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

struct KeyframePiece {
  Tick tick;
  std::uint32_t offset = 0;
  Bytes bytes;
};

// What clients tell a relay room about the world that it does not have.
using WorldReport = std::variant<Hash, KeyframeOffer, KeyframePiece>;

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

// The server is stopping, and the client's room will resume when it starts again.
struct Restarting {
  std::string why;
};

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

// An event from `emit_reliable`.
struct Message {
  // Random. A count would tell how many messages others get, and would repeat if a journal lost its end.
  std::uint64_t id = 0;
  Tick tick;
  Bytes payload;
};

struct Messages {
  Visit visit = 0;
  std::vector<Message> messages;
};

// The game has taken this many more of the messages that were sent in this visit.
struct MessagesRead {
  Visit visit = 0;
  std::uint32_t count = 0;
};

// The client's room is, or may soon be, at another server.
struct Redirect {
  enum class When : std::uint8_t { if_silent, soon, now };

  When when = When::if_silent;
  std::optional<ServerPlace> place;  // none: there is no standby, or for `now`, the room is not here yet
  std::uint64_t handover = 0;
};

// The client has a link to the server that it was told to expect.
struct CanMove {};

// A piece of a message between two servers: see TransferChannel.
struct Transfer {
  Bytes bytes;
};

// A server on a player's machine offers to keep a copy of their room.
struct Standby {
  std::string room;
  TokenProof token;
  std::uint16_t port = 0;
  std::optional<PublicKey> key;
};

// That server has taken the room over, and so many people play there.
struct Claim {
  std::uint64_t id = 0;
  std::uint32_t people = 0;
};

struct ClaimAnswer {
  bool host_keeps = false;
};

struct Announcement {
  std::string text;
};

}  // namespace msg

// The control channel, each way. Add new kinds at the end.
using ClientMessage =
    std::variant<msg::Hello, msg::Login, msg::Join, msg::Leave, msg::StartFeed, msg::StopFeed, msg::Preferences,
                 msg::Command, msg::WorldReport, msg::ListLobbies, msg::Kick, msg::SwitchMode, msg::Live,
                 msg::PasswordProof, msg::MessagesRead, msg::CanMove, msg::Transfer, msg::Standby, msg::Claim>;
using ServerMessage = std::variant<msg::Goodbye, msg::LoggedIn, msg::HashesDiffer, msg::Live, msg::PasswordChallenge,
                                   msg::RoomPasswordRequest, msg::Restarting, msg::KeyframeRequest, msg::KeyframeFetch,
                                   msg::Redirect, msg::Transfer, msg::ClaimAnswer, msg::Announcement>;
// The history channel, from the server.
using BulkMessage = std::variant<msg::Welcome, msg::FrameBase, msg::Frames, msg::Snapshot, msg::Lobbies, msg::Modes,
                                 msg::SwitchMode, msg::Messages, msg::Schema>;

Bytes encode(const ClientMessage& message);
Bytes encode(const ServerMessage& message);
Bytes encode(const BulkMessage& message);

// These throw DecodeError.
ClientMessage decode_client_message(ByteView bytes);
ServerMessage decode_server_message(ByteView bytes);
BulkMessage decode_bulk_message(ByteView bytes);

}  // namespace netcore::detail
