#pragma once

#include <optional>

#include "netcore/types.hpp"

namespace netcore::detail {

// Learns when something happens for each of the server's ticks, and runs a smooth clock at a margin from that.
class TickClock {
 public:
  explicit TickClock(Duration period) : period_{period} {}

  void observe(Tick tick, Time moment);
  // Sets the clock going until there is an observation.
  void guess(Tick tick, Time moment);
  // Speeds or slows by at most 5%, to reach each tick `margin` after its usual moment. Jumps only when the moments do.
  void steer(Time now, Duration margin);

  [[nodiscard]] bool is_running() const { return lag_.has_value(); }
  // In ticks. These three need a clock that is running.
  [[nodiscard]] double position(Time now) const;
  [[nodiscard]] Time time_of(Tick tick) const;
  // The first tick whose moment may still be to come.
  [[nodiscard]] Tick first_not_past(Time now) const;
  // Nearly all moments are within this of the usual one.
  [[nodiscard]] Duration spread() const { return deviation_ * 5 / 2; }

 private:
  void restart(Tick tick, Time moment);
  [[nodiscard]] Time usual_moment(Tick tick) const { return anchor_time_ + period_ * (tick - anchor_tick_); }

  Duration period_;
  Tick anchor_tick_;
  Time anchor_time_;
  int samples_ = -1;
  int outliers_ = 0;  // in a row; negative for early ones
  Duration deviation_ = std::chrono::milliseconds{6};

  std::optional<Duration> lag_;  // of the clock behind the usual moments
  Time steered_at_;
};

}  // namespace netcore::detail
