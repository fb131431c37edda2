// Bad networks on demand.
#pragma once

#include <cstdint>

#include "netcore/types.hpp"

namespace netcore {

/// What happens to datagrams in one direction. A chance outside 0 to 1, or a negative time, makes the network,
/// simulator or match that is given it throw std::invalid_argument.
struct LinkFaults {
  Duration delay{};
  Duration jitter{};  ///< Each delay varies by up to this much either way.
  double loss = 0;
  double burst_loss = 0;  ///< The chance that a datagram starts a run of losses...
  int burst_length = 4;   ///< ...of this many datagrams on average.
  double duplication = 0;
  double reordering = 0;               ///< The chance that a datagram is held back until later ones have passed it.
  std::uint32_t bytes_per_second = 0;  ///< 0 for no cap. Over it datagrams queue for up to 250 ms, then are lost.
};

/// A client's link: `up` is toward the server.
struct LinkConditions {
  LinkFaults up;
  LinkFaults down;
  bool cut = false;  ///< The cable is pulled: nothing passes.

  /// The same both ways, with `jitter` and `loss` applying to each.
  static constexpr LinkConditions even(Duration round_trip, double loss = 0, Duration jitter = {}) {
    const LinkFaults faults{.delay = round_trip / 2, .jitter = jitter, .loss = loss};
    return {.up = faults, .down = faults};
  }
};

}  // namespace netcore
