// What servers and clients both know about rooms.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "netcore/types.hpp"

namespace netcore {

inline constexpr int min_tick_rate = 10;
inline constexpr int max_tick_rate = 240;
inline constexpr int max_room_size = 1000;
inline constexpr std::size_t max_local_seats = 4;             ///< On one connection.
inline constexpr std::size_t max_input_size = 128;            ///< Bytes, packed.
inline constexpr std::size_t max_command_size = 8192;         ///< Bytes, packed. A server may allow less.
inline constexpr std::size_t max_world_size = 1 << 24;        ///< Bytes, packed. The same holds for a game's Settings.
inline constexpr std::size_t max_reliable_event_size = 8192;  ///< Bytes, packed, of an event for `emit_reliable`.
/// A player with more reliable messages than this to read, or more bytes of them, loses their seat and is told why.
inline constexpr std::size_t max_unread_messages = 4096;
inline constexpr std::size_t max_unread_bytes = 1 << 20;

struct RoomOptions {
  int tick_rate = 20;
  int size = 32;        ///< Seats, up to `max_room_size`.
  int spectators = 16;  ///< In the state feed they are sent what is near a player, and no secrets.
  /// The frame feed carries the whole world, so a game with secrets gets it only if it is named here or in the lobby.
  Mode modes = Mode::automatic;
  std::string password;
  /// How long a seat waits for a player who dropped.
  Duration seat_expiry = std::chrono::minutes{2};
  /// How long the room stays open with no seat taken and nobody watching; none for ever.
  std::optional<Duration> room_expiry = std::chrono::seconds{10};
  /// How long a tick waits for a late input, up to 5 s. At 0 the room waits for nobody.
  Duration input_wait{};

  friend bool operator==(const RoomOptions&, const RoomOptions&) = default;
};

/// What the client who opens a room may choose. The rest, and what is left out here, comes from the lobby.
struct RoomWishes {
  std::optional<int> size;       ///< At most the lobby's.
  std::optional<int> tick_rate;  ///< At most the lobby's, unless that is a relay. So is `input_wait`.
  std::optional<Mode> modes;     ///< Within the lobby's.
  std::optional<Duration> input_wait;
};

/// What the frame feed starts from.
enum class Base : std::uint8_t {
  cheapest,  ///< The frames since the world that the client still has, or else a keyframe.
  history,   ///< Every frame since the room opened, while the server still has them all.
  keyframe,  ///< The server's world as it is now. A relay room has one from its players, every several minutes.
};

struct JoinOptions {
  /// Whether this join opens its room.
  enum class Open : std::uint8_t {
    if_missing,  ///< The room then has no creator.
    never,
    as_creator,  ///< The room must be new. The first seat may kick, and switch everyone's mode.
  };

  /// "ROOM" or "LOBBY/ROOM". With no ROOM ("" or "LOBBY/") the server picks one that has space.
  std::string room = "main";
  /// One for each seat to take, up to `max_local_seats`. With none, the client is a spectator.
  std::vector<std::string> names{"player"};
  /// From `Client::tokens`, to take the same seats again. A token that has expired gets a new seat.
  std::vector<std::string> tokens;
  /// It locks the room if this client opens it. That needs a server that has proved itself, as a ticket does.
  std::string room_password;
  /// For the server's program, in a lobby that reviews joins. It is only sent to a server that has proved itself: by
  /// the key of an invite, by knowing the password, or by being on loopback.
  std::string ticket;
  Open open = Open::if_missing;
  RoomWishes wishes;  ///< Used if this client opens the room.
  Bytes settings;     ///< `to_bytes(settings)`, used if this client opens a relay room.
};

struct RoomListing {
  std::string name;  ///< "LOBBY/ROOM"
  int players = 0;   ///< Seats taken, also those that wait for a player who dropped.
  int size = 0;
  int spectators = 0;
  int tick_rate = 0;
  Mode modes = Mode::both;
  bool locked = false;    ///< It has a password.
  bool joinable = true;   ///< Its rules let new players in.
  bool migrates = false;  ///< Its host takes standbys: see `Server::stand_by`.
};

struct LobbyListing {
  std::string name;
  std::string game;  ///< Empty for a relay lobby, which takes any game.
  std::vector<RoomListing> rooms;
};

/// Why a client is not, or no longer, in a room. A text for people always comes with it.
enum class Reason : std::uint8_t {
  left,
  no_answer,
  link_lost,
  untrusted,  ///< A wrong or changed key, a forged proof, an unproved server, or only one side encrypts.
  version_mismatch,
  wrong_password,
  server_full,
  room_full,
  not_joinable,  ///< The room's rules let no new player in.
  room_closed,   ///< It is gone.
  no_such_room,
  room_exists,
  mode_forbidden,
  bad_request,
  over_limit,
  refused,  ///< By the server's program.
  kicked,
  replaced,  ///< Another client took the seat with its token.
  finished,
  room_failed,
  server_stopped,
  banned,
};

std::string_view name_of(Reason reason);

}  // namespace netcore
