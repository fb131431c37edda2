#include "server/congestion_controller.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace netcore::detail {
namespace {

using namespace std::chrono_literals;

constexpr double first_rate = 256'000;

constexpr Duration clear_queue = 10ms;
constexpr Duration full_queue = 20ms;
constexpr double heavy_loss = 0.3;
constexpr double loss_memory = 60;  // datagrams

constexpr Duration least_period = 10s;
constexpr Duration rate_window = 400ms;
constexpr Duration queue_window = 100ms;
constexpr std::size_t fewest_probes = 3;

constexpr double back_off_factor = 0.9;
constexpr Duration drain_time = 400ms;
constexpr double deepest_drain = 0.65;
// A queue that backing off for this long has not shortened is no queue of ours: the route has changed.
constexpr Duration longest_congestion = 1500ms;

// Shares of the rate, a second: below the capacity, and on top of that for each capacity beyond it.
constexpr double slowest_growth = 0.1;
constexpr double growth_beyond = 2;

double in_seconds(Duration duration) { return std::chrono::duration<double>{duration}.count(); }

Duration round_trip_of(const CongestionController::Probe& probe) { return probe.heard_at - probe.sent_at; }

}  // namespace

CongestionController::CongestionController(double cap) : cap_{cap}, rate_{std::min(first_rate, cap)} {}

void CongestionController::set_floor(double floor) {
  floor_ = std::min(floor, cap_);
  rate_ = std::max(rate_, floor_);
}

void CongestionController::note_delivery(std::int64_t sent, std::int64_t arrived) {
  datagrams_sent_ += static_cast<double>(sent);
  datagrams_lost_ += static_cast<double>(sent - arrived);
  const double fading = loss_memory / std::max(datagrams_sent_, loss_memory);
  datagrams_sent_ *= fading;
  datagrams_lost_ *= fading;
}

void CongestionController::note_probe(const Probe& probe) {
  const Time now = probe.heard_at;
  const Duration passed = recent_.empty() ? Duration{} : std::max(now - recent_.back().heard_at, Duration{});
  // Until then, answers tell of the rate before.
  if (probe.sent_at <= backed_off_at_) {
    recent_.clear();
    datagrams_sent_ = datagrams_lost_ = 0;
  }
  measure(probe);
  if (recent_.size() < fewest_probes) return;

  const Duration queued = queue();
  const Duration noise = std::max(3 * jitter_, probe.blur - clear_queue / 2);
  const bool is_queueing = queued > full_queue + noise;
  if (loss() > heavy_loss) return back_off(now, is_queueing ? queued : Duration{});
  if (is_queueing) return react_to_queue(now, queued);
  if (std::exchange(congestion_, std::nullopt)) rate_ = std::max(rate_, capacity_.value_or(0) * back_off_factor);
  const bool is_rising = round_trip_of(probe) - least_delay() > queued + clear_queue + noise;
  if (!is_rising) grow(passed);
}

void CongestionController::measure(const Probe& probe) {
  const Duration sample = round_trip_of(probe);
  if (least_delay() == Duration::max()) round_trip_ = sample;
  round_trip_ += (sample - round_trip_) / 8;
  // Only a rise that is taken back counts as jitter, as a queue that builds is none.
  if (recent_.size() >= 2) {
    const Duration last = round_trip_of(recent_.back());
    const Duration before = round_trip_of(recent_[recent_.size() - 2]);
    const Duration outside = std::max({last - std::max(before, sample), std::min(before, sample) - last, Duration{}});
    jitter_ += (2 * std::min<Duration>(outside, full_queue + 4 * jitter_) - jitter_) / 16;
  }

  if (probe.heard_at - period_began_ > least_period) {
    period_began_ = probe.heard_at;
    least_ = {sample, least_[0]};
  }
  least_[0] = std::min(least_[0], sample);

  recent_.push_back(probe);
  while (recent_.size() > fewest_probes && probe.sent_at - recent_[1].sent_at >= rate_window) {
    recent_.erase(recent_.begin());
  }
}

// The least of the last few, as one late packet makes no queue.
Duration CongestionController::queue() const {
  Duration least = Duration::max();
  std::size_t count = 0;
  for (auto probe = recent_.rbegin(); probe != recent_.rend(); ++probe) {
    if (++count > fewest_probes && recent_.back().sent_at - probe->sent_at > queue_window) break;
    least = std::min(least, round_trip_of(*probe));
  }
  return least - least_delay();
}

double CongestionController::loss() const {
  return std::max(datagrams_lost_, 0.0) / std::max(datagrams_sent_, loss_memory / 2);
}

double CongestionController::delivery_rate() const {
  const Probe& first = recent_.front();
  const Probe& last = recent_.back();
  const Duration took = std::max(last.heard_at - first.heard_at, (last.sent_at - first.sent_at) * 2 / 3);
  if (took <= Duration{}) return rate_;
  const auto bytes = static_cast<double>(last.bytes_through - first.bytes_through);
  return bytes * (1 - loss()) / in_seconds(took);
}

void CongestionController::react_to_queue(Time now, Duration queue) {
  if (!congestion_) {
    congestion_ = {now, queue, queue};
    return back_off(now, queue);
  }
  const Duration change = queue - std::exchange(congestion_->last_queue, queue);
  if (change > clear_queue || std::chrono::abs(queue - congestion_->first_queue) > full_queue) {
    congestion_ = {now, queue, queue};
  }
  if (now - congestion_->since > longest_congestion) {
    least_.fill(least_delay() + queue);
    congestion_.reset();
    capacity_.reset();
  } else if (change < -queue / 3) {
    backed_off_at_ = now;  // It is draining, so look again later.
  } else {
    back_off(now, queue);
  }
}

void CongestionController::back_off(Time now, Duration queue) {
  capacity_ = std::min(cap_, delivery_rate());
  const double draining = std::max(deepest_drain, 1 - in_seconds(queue) / in_seconds(drain_time));
  rate_ = std::max(floor_, std::min(rate_, *capacity_) * std::min(back_off_factor, draining));
  backed_off_at_ = now;
}

// At most it doubles in a round trip.
void CongestionController::grow(Duration passed) {
  if (!std::exchange(limited_, false) && rate_ >= first_rate) return;
  double growth = std::log(2) / in_seconds(std::max<Duration>(round_trip_, 100ms));
  if (capacity_) {
    growth = std::min(growth, slowest_growth + growth_beyond * std::max(0.0, rate_ / std::max(*capacity_, 1.0) - 1));
  }
  rate_ = std::min(cap_, rate_ * std::min(2.0, 1 + growth * in_seconds(passed)));
}

}  // namespace netcore::detail
