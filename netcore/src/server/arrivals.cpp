#include "server/arrivals.hpp"

#include <utility>

#include "wire/live.hpp"

namespace netcore::detail {

bool Arrivals::add(std::uint32_t low_sequence) {
  constexpr std::int64_t window = 64;
  constexpr int stragglers_for_gap = 3;

  if (!first_) first_ = newest_ = low_sequence;
  std::int64_t sequence = widen(low_sequence, sequence_bits, newest_);
  // After a long gap the numbers have wrapped, and every new packet looks like a very old one.
  stragglers_ = newest_ - sequence >= window ? stragglers_ + 1 : 0;
  if (stragglers_ == stragglers_for_gap) sequence += std::int64_t{1} << sequence_bits;

  if (sequence > newest_) {
    const std::int64_t ahead = sequence - std::exchange(newest_, sequence);
    recent_ = ahead < window ? recent_ << ahead : 0;
    stragglers_ = 0;
  }
  const std::int64_t behind = newest_ - sequence;
  if (behind >= window || (recent_ >> behind & 1U) != 0) return false;
  recent_ |= std::uint64_t{1} << behind;
  ++received_;
  return true;
}

}  // namespace netcore::detail
