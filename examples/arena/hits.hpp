// Measures lag compensation: a bot that aims by its picture alone fires at one that dodges.
#pragma once

#include <cstdint>
#include <string>

#include "netcore/link.hpp"

namespace arena {

struct HitTrial {
  netcore::Mode mode = netcore::Mode::state;
  netcore::LinkConditions link;
  std::uint64_t seed = 1;
  bool compensates = true;
};

/// Plays in virtual time, and gives the result as JSON. Throws std::runtime_error if the link is too bad to play on.
std::string measure_hits(const HitTrial& trial);

}  // namespace arena
