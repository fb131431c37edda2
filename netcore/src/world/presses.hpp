// Finding and moving the press counters in an input whose type is unknown.
#pragma once

#include <vector>

#include "netcore/detail/simulation.hpp"

namespace netcore::detail {

// One number for each `Presses` of an input, in the order of its `serialize`.
using PressCounts = std::vector<int>;

// What must be added to the counters of `from` to make them those of `to`. Throws DecodeError.
PressCounts press_offsets(const Rules& rules, const Packed& from, const Packed& to);
Packed shift_presses(const Rules& rules, const Packed& input, const PressCounts& offsets);

PressCounts count_presses(Saver input);
Packed add_presses(Saver input, PressCounts counts);

}  // namespace netcore::detail
