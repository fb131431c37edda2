// Finding and moving the press counters in an input whose type is unknown.
#pragma once

#include <cstdint>
#include <vector>

#include "netcore/detail/simulation.hpp"

namespace netcore::detail {

// One number for each `Presses` of an input, in the order of its `serialize`.
using PressCounts = std::vector<int>;

// What must be added to the counters of `from` to make them those of `to`. Throws DecodeError.
PressCounts press_offsets(const Rules& rules, const Packed& from, const Packed& to);
Packed shift_presses(const Rules& rules, const Packed& input, const PressCounts& offsets);

// What stays of an input when its keys are released. Counters that fell back would count as presses, and an angle that
// did would swing the player's aim.
struct LastingFields {
  PressCounts presses;
  std::vector<std::int64_t> angles;
};

LastingFields lasting_fields(Saver input);
Packed with_lasting_fields(Saver idle_input, LastingFields fields);

}  // namespace netcore::detail
