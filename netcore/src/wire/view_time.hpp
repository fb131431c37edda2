// The moment at which a player sees others, for lag compensation. Moments and lags count 256ths of a tick.
#pragma once

#include <cstdint>

#include "netcore/types.hpp"

namespace netcore::detail {

using ViewTime = std::int64_t;

inline constexpr std::int64_t view_steps_per_tick = 256;
// An input acts on a tick that nobody has seen yet.
inline constexpr std::int64_t least_lag = view_steps_per_tick;

constexpr ViewTime view_time_of(Tick tick) { return tick.value * view_steps_per_tick; }

constexpr std::int64_t lag_of(Duration delay, int tick_rate) {
  return delay * tick_rate * view_steps_per_tick / std::chrono::seconds{1};
}

// However wrong the claim, the lag is from `least_lag` to `longest`.
constexpr std::uint32_t bounded_lag(std::int64_t lag, std::int64_t longest) {
  const std::int64_t shortened = lag < longest ? lag : longest;
  return static_cast<std::uint32_t>(shortened > least_lag ? shortened : least_lag);
}

}  // namespace netcore::detail
