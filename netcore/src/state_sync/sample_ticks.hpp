#pragma once

#include <cstdint>

#include "state_sync/snapshot_format.hpp"

namespace netcore::detail {

// The ticks of a part's samples on one client. Clients that agree in these need the same bits.
class SampleTicks {
 public:
  [[nodiscard]] bool empty() const { return newest_ == none; }
  [[nodiscard]] Tick newest() const { return newest_; }

  void add(Tick tick) {
    const bool follows = !empty() && tick - newest_ <= max_sample_age;
    gaps_ = follows ? low_bits(gaps_ << gap_bits | static_cast<std::uint64_t>(tick - newest_), all_gap_bits) : 0;
    newest_ = tick;
  }

  // The others, from the newest on. Empty if there are none.
  [[nodiscard]] SampleTicks older() const {
    SampleTicks rest;
    if (gaps_ == 0) return rest;
    rest.newest_ = newest_ - static_cast<std::int64_t>(low_bits(gaps_, gap_bits));
    rest.gaps_ = gaps_ >> gap_bits;
    return rest;
  }

  // The oldest that a snapshot of this tick would use.
  [[nodiscard]] Tick oldest(Tick now) const {
    Tick tick = newest_;
    for (SampleTicks rest = older(); !rest.empty() && now - rest.newest_ <= max_sample_age; rest = rest.older()) {
      tick = rest.newest_;
    }
    return tick;
  }

  friend bool operator==(const SampleTicks&, const SampleTicks&) = default;

 private:
  static constexpr Tick none{-1};
  static constexpr unsigned gap_bits = 8;
  static constexpr unsigned all_gap_bits = gap_bits * (max_samples - 1);

  Tick newest_ = none;
  std::uint64_t gaps_ = 0;  // back from each sample to the next, the newest gap lowest
};

}  // namespace netcore::detail
