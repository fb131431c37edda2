// Decides what a bad link does to each datagram.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "netcore/link.hpp"

namespace netcore {

/// SplitMix64. The standard distributions differ between libraries, and a seed must mean the same everywhere.
class FaultDice {
 public:
  explicit FaultDice(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next();
  bool chance(double probability);
  /// From `-spread` to `spread`.
  Duration within(Duration spread);

 private:
  std::uint64_t state_;
};

/// When a datagram arrives: never, once or twice.
class Arrivals {
 public:
  void add(Time time) { times_.at(count_++) = time; }
  [[nodiscard]] auto begin() const { return times_.begin(); }
  [[nodiscard]] auto end() const { return times_.begin() + static_cast<std::ptrdiff_t>(count_); }

 private:
  std::array<Time, 2> times_{};
  std::size_t count_ = 0;
};

/// Throws std::invalid_argument for a chance or a time that cannot be.
const LinkConditions& checked(const LinkConditions& conditions);

/// One direction of one link.
class FaultModel {
 public:
  explicit FaultModel(std::uint64_t seed) : dice_(seed) {}

  Arrivals carry(const LinkFaults& faults, Time sent, std::size_t wire_bytes);

 private:
  bool loses(const LinkFaults& faults);
  Duration flight_time(const LinkFaults& faults);

  FaultDice dice_;
  bool in_burst_ = false;
  Time busy_until_ = Time::min();
  Time last_sent_{};
  Duration last_gap_{};
};

}  // namespace netcore
