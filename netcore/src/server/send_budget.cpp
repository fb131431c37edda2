#include "server/send_budget.hpp"

#include <algorithm>
#include <utility>

#include "netcore/transport.hpp"

namespace netcore::detail {
namespace {

using namespace std::chrono_literals;

// IP, UDP, ENet and encryption.
constexpr std::size_t datagram_overhead = 64;
constexpr double full_datagram = max_live_size + datagram_overhead;
// Enough for a tick's header and a player's own entity.
constexpr double least_payload = 72;
constexpr double lowest_floor = 3000;
constexpr double highest_floor = 8000;

constexpr Duration bucket_time = 100ms;
constexpr Duration first_burst = 250ms;
// However little a client may be sent, it hears from the server this often.
constexpr Duration longest_pause = 250ms;

// A client times a packet at least twice a second, and every one while they are large.
constexpr Duration silence = 900ms;
constexpr Duration silence_under_load = 300ms;
constexpr std::uint64_t load_bytes = 16'000;
constexpr std::size_t small_payload = 128;
constexpr double brief_seconds = 0.012;
constexpr std::size_t most_unheard = 1024;

}  // namespace

SendBudget::SendBudget(const Limits& limits, Time now)
    : controller_{static_cast<double>(limits.bytes_per_second)},
      send_rate_{limits.send_rate},
      bytes_{bytes_in(first_burst)},
      refilled_at_{now} {}

double SendBudget::bytes_in(Duration duration) const {
  return rate() * std::chrono::duration<double>{duration}.count();
}

void SendBudget::enter_room(int tick_rate) {
  stride_ = (tick_rate + send_rate_ - 1) / send_rate_;
  ticks_waited_ = stride_;
  period_ = Duration{1s} * stride_ / tick_rate;
  unheard_.clear();
  counted_.reset();
  acknowledged_ = {};
  const double bare_ticks = (datagram_overhead + least_payload) / std::chrono::duration<double>{period_}.count();
  controller_.set_floor(std::clamp(bare_ticks, lowest_floor, highest_floor));
}

void SendBudget::refill(Time now) {
  const double depth = bytes_in(std::max(bucket_time, period_ * 3 / 2)) + full_datagram;
  const double earned = bytes_in(now - std::exchange(refilled_at_, now));
  bytes_ = std::max(bytes_, std::min(depth, bytes_ + earned));
  bulk_bytes_ = std::min(bulk_bytes_ + earned / 2, 1.0);
}

bool SendBudget::is_silent(Time now) const {
  if (unheard_.empty()) return false;
  const CongestionController::Probe& oldest = unheard_.front().probe;
  const bool loaded = spent_ - oldest.bytes_through > load_bytes;
  if (loaded) return now - oldest.sent_at > controller_.round_trip() + silence_under_load;
  // So few packets are timed that losing two answers would pass for silence.
  return now - std::max(oldest.sent_at, acknowledged_at_) > controller_.round_trip() + silence;
}

std::optional<std::size_t> SendBudget::for_tick(Time now) {
  if (++ticks_waited_ < stride_) return std::nullopt;
  refill(now);
  const double share = bytes_in(period_);
  const bool bulk_waits = std::exchange(bulk_waits_, false);
  const bool in_debt = bytes_ < -(bytes_in(bucket_time) + (bulk_waits ? full_datagram : 0));
  if (in_debt) controller_.note_limited();
  if (in_debt && now - ticked_at_ < longest_pause) return std::nullopt;
  ticked_at_ = now;
  ticks_waited_ = 0;

  const bool silent = is_silent(now);
  if (bytes_ < -bytes_in(1s) || (silent && now - fed_at_ < longest_pause)) return 0;
  fed_at_ = now;
  // Bulk data empties the bucket between ticks, so the feeds may overdraw it by their half.
  const double bytes = silent ? 0 : std::max(bytes_, bulk_waits ? share / 2 : 0);
  return static_cast<std::size_t>(std::max(least_payload, bytes * max_live_size / full_datagram - datagram_overhead));
}

bool SendBudget::is_slow_to_send(std::size_t payload) const {
  const std::optional<double> capacity = controller_.capacity();
  return capacity && payload > small_payload &&
         static_cast<double>(payload) > std::max(*capacity, rate()) * brief_seconds;
}

bool SendBudget::allows_bulk(Time now) {
  refill(now);
  // Bare ticks alone can empty the bucket. Bulk data then takes its half as a debt, for which ticks are skipped.
  const bool allowed = bytes_ > 0 || (bulk_bytes_ > 0 && bytes_ > -(bytes_in(2 * bucket_time) + 2 * full_datagram));
  bulk_waits_ |= !allowed;
  return allowed;
}

void SendBudget::spend_live(std::size_t payload) {
  ++packets_;
  spend(payload);
}

void SendBudget::spend_bulk(std::size_t payload) {
  bulk_bytes_ = std::max(bulk_bytes_ - static_cast<double>(payload + datagram_overhead), -full_datagram);
  spend(payload);
}

void SendBudget::spend(std::size_t payload) {
  spent_ += payload + datagram_overhead;
  bytes_ -= static_cast<double>(payload + datagram_overhead);
  if (bytes_ < bytes_in(period_) / 2) controller_.note_limited();
}

void SendBudget::note_tick_sent(Tick tick, Time now) {
  // The oldest stays: it tells how long the client has been silent.
  if (unheard_.size() == most_unheard) unheard_.erase(unheard_.begin() + 1, unheard_.begin() + most_unheard / 2);
  unheard_.push_back({tick, {.sent_at = now, .bytes_through = spent_}, packets_});
}

void SendBudget::note_heard(const Heard& heard, Time now) {
  const auto sent = std::ranges::lower_bound(unheard_, heard.tick, {}, &Unheard::tick);
  if (sent == unheard_.end() || sent->tick != heard.tick) return;
  sent->probe.heard_at = std::max(now - heard.held, sent->probe.sent_at);
  sent->probe.blur = heard.blur;
  count_losses(sent->packets, heard.packets);
  controller_.note_probe(sent->probe);
  unheard_.erase(unheard_.begin(), sent + 1);
}

void SendBudget::note_acknowledged(Tick tick, Time now) {
  if (tick <= acknowledged_) return;
  acknowledged_ = tick;
  acknowledged_at_ = now;
}

// The client tells only the low bits of its count, and few more than were sent can have arrived.
void SendBudget::count_losses(std::int64_t sent, std::uint8_t arrived) {
  const auto before = std::exchange(counted_, {{sent, arrived}});
  if (!before) return;
  const std::int64_t sent_since = sent - before->first;
  controller_.note_delivery(sent_since, widen(static_cast<std::uint8_t>(arrived - before->second), 8, sent_since - 64));
}

}  // namespace netcore::detail
