// Says in which fields two worlds differ.
#pragma once

#include <string>
#include <vector>

#include "netcore/desync.hpp"
#include "netcore/detail/simulation.hpp"

namespace netcore::detail {

inline constexpr std::size_t max_differences = 32;

// The first `max_differences`, in the order of the parts. Empty if the worlds would be saved alike.
std::vector<Difference> diff_worlds(const Simulation& ours, const Simulation& theirs);
// The same for one part, which may be missing from either world.
std::vector<Difference> diff_part(EntityId part, const Simulation& ours, const Simulation& theirs);

// "2a 00".
std::string spaced_hex(ByteView bytes);

// Every field, one a line, named as in a Difference.
std::string describe_world(const Simulation& world);

}  // namespace netcore::detail
