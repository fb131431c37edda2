// What happens to a client, as values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "netcore/desync.hpp"
#include "netcore/room.hpp"

namespace netcore {

/// What `Client::poll` reports.
namespace notice {

/// Also after a reconnect. `Client::tokens` is worth saving now.
struct Joined {
  bool same_seats = false;
};

/// The client was refused, or is out of its room. `Client::status` says whether it is still connected.
struct Out {
  Reason reason = Reason::left;
  std::string text;
};

/// The mode is not the one that was asked for: the room forbids it, its creator switched, or desyncs kept coming.
struct ModeChanged {
  Mode mode = Mode::frame;
  std::string why;
};

/// The confirmed world differed from the server's, and has been repaired.
struct Desync {
  Tick tick;
  std::vector<Difference> differences;  ///< Empty if the server no longer had that tick, and in a relay room.
  std::string report;                   ///< The report's path, if one was written.
};

struct CommandDone {
  std::size_t seat = 0;
  std::uint32_t number = 0;  ///< As `send` returned it.
  bool applied = false;
};

struct Lobbies {
  std::vector<LobbyListing> lobbies;
};

/// Something that the player should know, and that ends nothing: the server restarts, or its operator speaks.
struct Warning {
  std::string text;
};

}  // namespace notice

/// Later releases may add kinds: use `std::get_if`, or give `std::visit` a case for all others.
using Notice = std::variant<notice::Joined, notice::Out, notice::ModeChanged, notice::Desync, notice::CommandDone,
                            notice::Lobbies, notice::Warning>;

}  // namespace netcore
