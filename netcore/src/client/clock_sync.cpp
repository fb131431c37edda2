#include "client/clock_sync.hpp"

#include <algorithm>

namespace netcore::detail {
namespace {

using namespace std::chrono_literals;

constexpr Duration spare_time = 4ms;

// A lost packet's content comes again a tick later. This many repeats leave less than `tolerated` of it late.
int repeats_needed(double loss, double tolerated) {
  constexpr int most = 6;
  int repeats = 0;
  for (double late = loss; late >= tolerated && repeats < most; late *= loss) ++repeats;
  return repeats;
}

}  // namespace

void ClockSync::start_link(const msg::Welcome& welcome, Time now) {
  room_waits_ = welcome.first_input.has_value();
  // A room that waits for this client's first input seals no tick to measure by.
  if (room_waits_) input_clock_.guess(welcome.tick, now);
}

void ClockSync::observe(Tick tick, const LinkMonitor::Reading& reading, Time now) {
  if (reading.ends_tick && !link_->was_frozen()) view_clock_.observe(tick, now);
  if (reading.input_deadline) input_clock_.observe(tick, *reading.input_deadline);
}

// If a game's pictures keep in phase with the ticks, the delay stays small for long, and then jumps by a whole picture.
// So the allowance for it only falls below a picture's time if the program updates right when an input is due.
void ClockSync::note_stamping_delay(Duration delay) {
  constexpr Duration longest_expected = 50ms;
  if (link_->was_frozen()) return;
  if (delay < spare_time / 2 || stamping_delay_ > link_->since_last_update()) stamping_delay_ -= stamping_delay_ / 64;
  stamping_delay_ = std::max(stamping_delay_, std::min(delay, longest_expected));
}

Duration ClockSync::input_margin() const {
  // A game that updates less often than the room ticks sends a packet only with each update.
  const Duration between_packets = std::max(period_, stamping_delay_);
  return input_clock_.spread() + between_packets * repeats_needed(link_->loss_up(), 0.005) + stamping_delay_ +
         spare_time;
}

void ClockSync::steer(Time now) {
  input_clock_.steer(now, -input_margin());
  // Drawing between two ticks needs the later one. Extrapolation covers the rarer losses.
  const Duration view_delay =
      view_clock_.spread() + period_ * link_->stride() * (1 + repeats_needed(link_->loss_down(), 0.04)) + spare_time;
  view_clock_.steer(now, view_delay);
  stats_->view_delay = view_delay;
}

Tick ClockSync::furthest_input() const {
  // A room that waits loses no input that is late, while every pause of its own would leave more of them queued.
  const Duration lead = link_->round_trip() + (room_waits_ ? 300ms : input_margin() + 750ms);
  return link_->server_tick() + std::min(lead, max_input_lead) / period_;
}

Tick ClockSync::view_tick(Time now, bool interpolate) const {
  return interpolate && view_clock_.is_running() ? whole_ticks(view_clock_.position(now)) : link_->server_tick();
}

}  // namespace netcore::detail
