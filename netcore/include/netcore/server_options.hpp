// How a server is set up.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "netcore/room.hpp"
#include "netcore/socket.hpp"

namespace netcore {

/// docs/operate/limits.md tells what happens past each. Loopback is exempt from those that count by address.
struct Limits {
  int players = 256;  ///< Seats and spectators in all rooms, up to 4,000.
  int rooms = 1024;
  int connections_per_address = 64;
  int seats_per_address = 64;      ///< Those that wait for their player count too.
  int rooms_per_address = 16;      ///< Open rooms that clients at one address opened.
  int handshakes_per_second = 64;  ///< From one address.
  int half_open = 512;             ///< Connects that have not been completed.
  int name_size = 64;              ///< Bytes of UTF-8, for players, rooms and lobbies.
  int message_size = 16384;        ///< Bytes in one reliable message from a client.
  int command_size = 4096;         ///< Bytes, packed, up to `max_command_size`.

  // For one client. A burst of a few seconds' worth is allowed, as a link that stalled delivers one.
  int packets_per_second = 480;  ///< A client sends up to one a tick, so keep it at twice the tick rate or more.
  int commands_per_second = 60;
  int requests_per_second = 30;  ///< Joins, listings, mode changes and the like.
  int history_per_minute = 12;   ///< Requests for a room's whole history. Further ones get a keyframe.

  // To one client. Below the cap, the rate follows what the client's link carries.
  int bytes_per_second = 2'000'000;  ///< Headers included. At least 2,000.
  int send_rate = max_tick_rate;     ///< From 4. A faster room sends on every second tick, or third.

  std::size_t send_queue = 512 << 10;     ///< Bytes that one client may leave unacknowledged.
  std::size_t log_memory = 8 << 20;       ///< Bytes of frames for one room. Past it, joins start from a keyframe.
  std::uint64_t journal_size = 64 << 20;  ///< Bytes of one journal file. Past it, a new one starts.
  /// Bytes of all journals. Past it the oldest closed ones are removed, except any that have been renamed.
  std::uint64_t disk = UINT64_MAX;

  Duration silence_timeout = std::chrono::seconds{5};  ///< Until a client counts as dropped.
  Duration idle_timeout = std::chrono::minutes{10};    ///< That a client may stay connected and in no room.
  Duration review_timeout = std::chrono::seconds{6};   ///< For the server's program to answer a request to join.
};

struct ServerOptions {
  std::string bind = "::";  ///< An address or a name. "::" is every address of IPv6 and IPv4, "0.0.0.0" of IPv4 alone.
  std::uint16_t port = default_port;  ///< 0 picks a free one.
  std::string name = "netcore";
  bool discoverable = false;  ///< Answer `Discovery` queries with the name and the number of players.
  std::string password;
  bool encrypt = true;
  /// By default the one kept in `data_dir`, or else a new one.
  std::optional<SecretKey> key;
  /// If given, each room keeps a journal there, which is also its replay, and a restart resumes from it.
  std::string data_dir;
  /// Makes rooms' ids and dice repeatable, for tests. Anyone who guesses it can foresee the dice.
  std::optional<std::uint64_t> seed;
  Limits limits;
  /// The server listens on these too, or with an empty `bind` on these alone: from `open_udp`, or your own.
  std::vector<std::shared_ptr<DatagramSocket>> sockets;

  std::string rendezvous;  ///< "HOST[:PORT]" of a rendezvous server to get a join code from.
  bool listed = false;     ///< Anyone who asks that server may see this one, and its code.
  /// Servers with the same one may move rooms to each other. Whoever has it can take any seat of a room that is moved.
  std::string fleet_secret;
  /// "HOST:PORT" that players dial: in the invite, and when their room moves here. By default, the address that a room
  /// was moved to.
  std::string public_address;
  /// Opens a socket for each call that this server makes to another. By default UDP.
  std::function<std::shared_ptr<DatagramSocket>()> open_socket;
};

/// It holds for an `Origin`, so for all of an IPv6 /64.
struct Ban {
  Address address;
  std::string why;

  friend bool operator==(const Ban&, const Ban&) = default;
};

struct LobbyOptions {
  std::string name = "default";
  RoomOptions rooms;
  bool clients_open_rooms = true;
  /// Each new player waits until the server's program has answered a `join_requested` event.
  bool review_joins = false;
  /// For a game that a player hosts: another player's machine may keep a copy of each room, to go on with it when this
  /// server has gone. That player is trusted as the host is, with the whole world and with every seat's token.
  bool host_migration = false;
};

}  // namespace netcore
