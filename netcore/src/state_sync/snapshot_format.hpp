// A snapshot, in order:
//
//   age       ticks since its baseline; 0 for a base, which then has the seed and the whole roster
//   roster    players who joined, dropped, returned or left since the baseline
//   events    those that the client has not acknowledged
//   partial   a flag: not everything fitted. Then, which entities have left sight lately
//   changes   for parts of the baseline, by their place in it: a delta, a turn, the whole part, or its removal
//   arrivals  parts that the baseline lacks, by id
//
// Each list has a set flag before every item, and a clear one at its end.
#pragma once

#include <cstdint>

namespace netcore::detail {

// Written as a small number, so the usual ones come first.
enum class Change : std::uint8_t {
  delta,
  turn,  // how many ticks ago, and a delta against the entity as it was just before
  removed,
  whole,
  confirmed,  // in a partial snapshot: coasting has kept it exact
};

inline constexpr unsigned usual_age_bits = 2;
inline constexpr unsigned usual_skip_bits = 2;
inline constexpr unsigned usual_change_bits = 1;
inline constexpr unsigned usual_turn_age_bits = 1;

}  // namespace netcore::detail
