// Allowances of so many a second, with a second's worth as the largest burst.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <map>

#include "netcore/transport.hpp"

namespace netcore {

class RateLimit {
 public:
  bool allow(Time now, std::uint32_t per_second) {
    constexpr Duration second = std::chrono::seconds{1};
    return per_second > 0 && allow(now, second / per_second, second);
  }

  /// One for each `interval`, with a burst of its own length.
  bool allow(Time now, Duration interval, Duration burst) {
    const Time paid = std::max(paid_until_, now) + interval;
    if (paid > now + burst) return false;
    paid_until_ = paid;
    return true;
  }

  [[nodiscard]] bool is_rested(Time now) const { return paid_until_ <= now; }

 private:
  Time paid_until_ = Time::min();
};

/// One allowance for each `Origin`. It remembers only those of the last two seconds.
class HostRateLimit {
 public:
  HostRateLimit(std::uint32_t per_second, bool exempt_loopback)
      : per_second_(per_second), exempt_loopback_(exempt_loopback) {}

  bool allow(Address from, Time now) {
    if (exempt_loopback_ && from.is_loopback()) return true;
    if (now >= next_pruning_) {
      std::erase_if(origins_, [now](const auto& entry) { return entry.second.is_rested(now); });
      next_pruning_ = now + std::chrono::seconds{1};
    }
    return origins_[origin_of(from)].allow(now, per_second_);
  }

 private:
  std::uint32_t per_second_;
  bool exempt_loopback_;
  std::map<Origin, RateLimit> origins_;
  Time next_pruning_ = Time::min();
};

}  // namespace netcore
