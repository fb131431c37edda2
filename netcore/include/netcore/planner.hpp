// How much bandwidth a game will need, before it is written.
#pragma once

#include <chrono>
#include <cstdint>

#include "netcore/types.hpp"

namespace netcore {

/// The defaults describe Walk, played by its bots.
struct Workload {
  int input_bytes = 1;  ///< Of one player's input, packed.
  int players = 4;      ///< In each room.
  int tick_rate = 20;
  int rooms = 1;  ///< In each lobby.
  int lobbies = 1;

  Duration round_trip = std::chrono::milliseconds{100};  ///< Data is repeated until it is acknowledged.
  double changes_per_second = 2.1;                       ///< Of one player's input. A stick changes on every tick.
  int in_sight = 32;                                     ///< The most players that one state feed shows.
  double delta_bytes = 4;  ///< What a state feed sends about a player who has changed course, events and all.
  bool encrypt = true;
};

struct Bandwidth {
  double bytes_per_second = 0;

  [[nodiscard]] constexpr double megabytes_per_second() const { return bytes_per_second / 1e6; }
  [[nodiscard]] constexpr double megabits_per_second() const { return megabytes_per_second() * 8; }
};

struct Duplex {
  Bandwidth up;  ///< Toward the server.
  Bandwidth down;
};

/// Steady play with no loss, IP and UDP headers included.
struct Estimate {
  Duplex player;
  Duplex total;
};

struct CapacityPlan {
  std::int64_t players = 0;
  Bandwidth textbook;  ///< Input bytes × players × tick rate × rooms × lobbies: no headers, repeats or fan-out.
  Estimate frame;
  Estimate state;
  Estimate both;

  [[nodiscard]] const Estimate& of(Mode mode) const {
    return mode == Mode::frame ? frame : mode == Mode::state ? state : both;
  }
};

/// Throws std::invalid_argument, naming the figure that is out of range.
CapacityPlan plan_capacity(const Workload& workload);

}  // namespace netcore
