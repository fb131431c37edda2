#include "client/tick_clock.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace netcore::detail {
namespace {

using namespace std::chrono_literals;

constexpr int smoothing = 24;
constexpr int steering_divisor = 20;
// One moment this far out is a spike. Several in a row mean that a machine froze, or that the route changed.
constexpr Duration outlier = 120ms;
constexpr int outliers_for_jump = 3;
// An overloaded server loses time faster than steering can. That must not pass for jitter, and add up without end.
constexpr Duration widest_outlier = 250ms;
constexpr Duration furthest_steering = 400ms;
// Beyond what any link needs: it keeps the arithmetic in range, whatever tick a server names.
constexpr std::int64_t longest_gap = 1 << 24;

}  // namespace

void TickClock::restart(Tick tick, Time moment) {
  anchor_tick_ = tick;
  anchor_time_ = moment;
  samples_ = 1;
  outliers_ = 0;
  lag_.reset();
}

void TickClock::guess(Tick tick, Time moment) {
  if (samples_ > 0) return;
  restart(tick, moment);
  samples_ = 0;
}

void TickClock::observe(Tick tick, Time moment) {
  if (samples_ <= 0 || std::abs(tick - anchor_tick_) > longest_gap) return restart(tick, moment);

  const Duration limit = std::clamp(2 * spread(), outlier, widest_outlier);
  const Duration error = moment - usual_moment(tick);
  const int side = error > limit ? 1 : (error < -limit ? -1 : 0);
  outliers_ = side * outliers_ > 0 ? outliers_ + side : side;
  if (std::abs(outliers_) == outliers_for_jump) return restart(tick, moment);

  samples_ = std::min(samples_ + 1, smoothing);
  const Duration shift = std::clamp(error, -limit, limit) / samples_;
  deviation_ += (std::min(std::chrono::abs(error), limit) - deviation_) / std::max(samples_, smoothing / 3);
  anchor_time_ = usual_moment(tick) + shift;
  anchor_tick_ = tick;
  if (lag_) *lag_ -= shift;
}

void TickClock::steer(Time now, Duration margin) {
  if (samples_ < 0) return;
  const Duration most = std::max(now - steered_at_, Duration{}) / steering_divisor;
  const bool within_reach = lag_ && std::chrono::abs(margin - *lag_) <= furthest_steering;
  lag_ = within_reach ? *lag_ + std::clamp(margin - *lag_, -most, most) : margin;
  steered_at_ = now;
}

double TickClock::position(Time now) const {
  const std::chrono::duration<double> since_anchor = now - time_of(anchor_tick_);
  return static_cast<double>(anchor_tick_.value) + since_anchor / period_;
}

Tick TickClock::first_not_past(Time now) const {
  const std::chrono::duration<double> since_anchor = now - spread() - anchor_time_;
  return anchor_tick_ + static_cast<std::int64_t>(std::ceil(since_anchor / period_));
}

Time TickClock::time_of(Tick tick) const { return usual_moment(tick) + lag_.value_or(Duration{}); }

}  // namespace netcore::detail
