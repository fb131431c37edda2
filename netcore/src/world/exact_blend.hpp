// The view's rules for a value between two ticks, in arithmetic that gives the same bits on every processor.
#pragma once

#include <cstdint>

#include "netcore/detail/fields.hpp"

namespace netcore::detail {

// From 0 to 1. Both numbers are below 2^22.
struct Fraction {
  std::int64_t part = 0;
  std::int64_t whole = 1;
};

// Moves the smooth fields of `to` back, to lie at `fraction` of the way from `from`. Its other fields stay. If the two
// have different fields, as two kinds of entity do, it becomes `from`. Throws DecodeError if it refuses the result.
void blend_exactly(Saver from, Slot to, Fraction fraction);

}  // namespace netcore::detail
