// What a server measures, for metrics and tests.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "netcore/room.hpp"
#include "netcore/transport.hpp"

namespace netcore {

/// Durations, counted by the first bound that they do not pass. The last count is for those past all bounds.
struct Histogram {
  static constexpr std::array<double, 14> bounds_in_seconds{0.00001, 0.00003, 0.0001, 0.0003, 0.001, 0.003, 0.01,
                                                            0.025,   0.05,    0.1,    0.15,   0.25,  0.5,   1};
  std::array<std::uint64_t, bounds_in_seconds.size() + 1> counts{};
  Duration sum{};

  void add(Duration duration);
};

/// One seat, as an operator sees it.
struct PlayerListing {
  std::string room;  ///< "LOBBY/ROOM"
  PlayerId player;
  std::string name;
  std::optional<Address> address;  ///< The last that it was taken from; none after a restart.
  bool connected = false;
  bool muted = false;
  bool is_bot = false;
  Duration round_trip{};
  double loss = 0;  ///< Of the packets toward the player, lately; from 0 to 1.
};

/// Counts are totals since the server started.
struct ServerStats {
  int connections = 0;
  int players = 0;  ///< Seats whose player is connected.
  int seats = 0;    ///< Those, and the ones that wait.
  int spectators = 0;
  int rooms = 0;
  std::size_t log_bytes = 0;  ///< In all rooms' frame logs now.
  std::size_t buffered = 0;   ///< Inputs, commands, snapshots and events held for clients now.

  std::uint64_t ticks = 0;
  std::uint64_t late_ticks = 0;  ///< Those that began more than half a tick after they were due.
  std::uint64_t frame_bytes = 0;
  std::uint64_t state_bytes = 0;
  std::uint64_t inputs_refused = 0;
  std::uint64_t malformed = 0;  ///< Messages that could not be read, and acknowledgements of what was never sent.
  std::uint64_t desyncs = 0;
  std::uint64_t journal_failures = 0;  ///< Writes and syncs that failed...
  int journals_failing = 0;            ///< ...and the rooms that a crash would lose now.
  std::map<Reason, std::uint64_t> refusals;
  Traffic traffic;
  Histogram tick_times;
  Histogram round_trips;  ///< As clients report them, once a second each.
};

}  // namespace netcore
