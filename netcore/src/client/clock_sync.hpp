#pragma once

#include <cmath>

#include "client/link_monitor.hpp"
#include "client/tick_clock.hpp"

namespace netcore::detail {

// A client's two clocks: the one that inputs are stamped by, which is ahead of the server, and the one that others are
// drawn by, which is behind it.
class ClockSync {
 public:
  ClockSync(Duration tick_period, const LinkMonitor& link, ClientStats& stats)
      : period_{tick_period}, link_{&link}, stats_{&stats}, input_clock_{tick_period}, view_clock_{tick_period} {}

  void start_link(const msg::Welcome& welcome, Time now);
  void observe(Tick tick, const LinkMonitor::Reading& reading, Time now);
  // How long after it was due an input was stamped, as `update` is only called so often.
  void note_stamping_delay(Duration delay);
  void steer(Time now);

  [[nodiscard]] const TickClock& input_clock() const { return input_clock_; }
  [[nodiscard]] const TickClock& view_clock() const { return view_clock_; }
  // Inputs are stamped no further, or a server that stood still would be left with seconds of stale ones.
  [[nodiscard]] Tick furthest_input() const;
  // The tick that others are drawn at.
  [[nodiscard]] Tick view_tick(Time now, bool interpolate) const;

 private:
  [[nodiscard]] Duration input_margin() const;

  Duration period_;
  const LinkMonitor* link_;
  ClientStats* stats_;
  TickClock input_clock_;
  TickClock view_clock_;
  Duration stamping_delay_{};
  bool room_waits_ = false;
};

inline Tick whole_ticks(double position) { return {static_cast<std::int64_t>(std::floor(position))}; }

}  // namespace netcore::detail
