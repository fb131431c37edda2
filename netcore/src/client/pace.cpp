#include "client/pace.hpp"

#include <algorithm>
#include <cmath>

namespace netcore::detail {
namespace {

// A number that has never moved may be an axis that was not used yet. It may go this many ticks at the slowest pace
// of the others.
constexpr double borrowed_ticks = 4;

}  // namespace

void Pace::fit(std::size_t numbers) {
  if (speeds_.size() != numbers) speeds_.assign(numbers, 0);
}

void Pace::note(std::size_t number, double speed) {
  if (std::isfinite(speed)) speeds_[number] = std::max(speeds_[number], speed);
}

double Pace::reach(std::size_t number, double ticks) const {
  if (speeds_[number] > 0) return speeds_[number] * ticks;
  double slowest = 0;
  for (const double speed : speeds_) {
    if (speed > 0 && (slowest == 0 || speed < slowest)) slowest = speed;
  }
  return slowest * borrowed_ticks;
}

}  // namespace netcore::detail
