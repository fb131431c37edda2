#pragma once

#include <cstdint>
#include <stdexcept>

namespace netcore {

/// Random numbers that are the same on every machine (SplitMix64). Rules get theirs from `World::dice`.
class Dice {
 public:
  constexpr explicit Dice(std::uint64_t seed) : state_{seed} {}

  /// Dice of their own for each key, however often these are rolled afterwards.
  [[nodiscard]] constexpr Dice keyed(std::uint64_t key) const { return Dice{mix(mix(state_ + stride) ^ key)}; }

  constexpr std::uint64_t next() { return mix(state_ += stride); }

  /// From `low` to `high`, both included. No value's chance is off by more than 2^-32 of itself.
  constexpr std::int32_t between(std::int32_t low, std::int32_t high) {
    if (low > high) throw std::invalid_argument{"Dice::between: low is above high"};
    const auto count = static_cast<std::uint64_t>(std::int64_t{high} - low + 1);
    return static_cast<std::int32_t>(low + static_cast<std::int64_t>(next() % count));
  }

  /// True once in `times` on average.
  constexpr bool one_in(std::int32_t times) { return between(1, times) == 1; }

 private:
  static constexpr std::uint64_t stride = 0x9e3779b97f4a7c15;

  static constexpr std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31U);
  }

  std::uint64_t state_;
};

}  // namespace netcore
