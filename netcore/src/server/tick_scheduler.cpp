#include "server/tick_scheduler.hpp"

#include <algorithm>
#include <utility>

namespace netcore::detail {
namespace {

// A room that is further behind gives the time up, so that an overload ends when its cause does.
constexpr Duration longest_catch_up = std::chrono::milliseconds{250};

}  // namespace

bool TickScheduler::begin_update(Time now) {
  const bool first = !next_update_;
  if (first) due_ += (now - due_ + period_) / period_ * period_;
  if (now - due_ > longest_catch_up) due_ += (now - due_ - longest_catch_up) / period_ * period_;
  return first;
}

bool TickScheduler::is_due(Tick next, Time now, const SeatTable& seats, Duration input_wait) {
  if (due_ > now) return false;
  const auto holds_up = [next](const auto& seat) { return seat->holds_up(next); };
  if (input_wait > Duration{} && std::ranges::any_of(seats.all(), holds_up)) {
    if (!waiting_since_) waiting_since_ = now;
    if (now - *waiting_since_ < input_wait) return false;
    for (const auto& seat : seats.all()) {
      if (holds_up(seat)) seat->give_up_waiting();
    }
  }
  waiting_since_.reset();
  return true;
}

bool TickScheduler::finish_tick(Time now) {
  sent_at_ = now;
  return now - std::exchange(due_, due_ + period_) > period_ / 2;
}

bool TickScheduler::end_update(Time now) {
  const bool standing_still = due_ <= now;
  const bool sends = standing_still && now - sent_at_ >= period_;
  if (sends) sent_at_ = now;
  next_update_ = standing_still ? sent_at_ + period_ : due_;
  return sends;
}

}  // namespace netcore::detail
