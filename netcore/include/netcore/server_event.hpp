// What happens on a server, as values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "netcore/transport.hpp"

namespace netcore {

/// Names one request to join. An answer to one that the client has given up changes nothing.
struct JoinRequest {
  LinkId link{};
  std::uint32_t number = 0;

  friend bool operator==(JoinRequest, JoinRequest) = default;
};

/// What `Server::poll` reports.
struct ServerEvent {
  enum class Kind : std::uint8_t {
    room_opened,
    room_resumed,    ///< From its journal.
    room_finished,   ///< By its rules. Its world can be read until `room_closed`, a second later.
    room_closed,     ///< `text` says why.
    join_requested,  ///< Answer `request` with `admit` or `refuse`. `text` is the ticket.
    player_joined,
    player_dropped,  ///< The seat waits.
    player_returned,
    player_left,
    refused,  ///< `text` is what the client was told.
    desync,
    warning,
    lobby_opened,    ///< `room` is its name, and `text` tells the hooks that were found in its game, and its feeds.
    replay_removed,  ///< By the retention that `Limits::disk` sets. `text` names the file.
    spectator_joined,
    join_code,     ///< The rendezvous server has taken the code in `text`.
    room_moved,    ///< To the server in `text`. `room_closed` follows.
    room_arrived,  ///< From another server, in place of `room_opened`.
    move_failed,   ///< At either end. The room plays on where it was, and `text` says why.
  };

  Kind kind = Kind::warning;
  std::string room;  ///< "LOBBY/ROOM"
  PlayerId player;
  std::string name;  ///< The player's.
  std::string text;
  JoinRequest request;
  std::optional<Address> address;  ///< Of the client that it is about.
  int seats = 0;  ///< That a client asks for with its one ticket; none for a spectator. `name` is that of the first.
};

std::string_view name_of(ServerEvent::Kind kind);

}  // namespace netcore
