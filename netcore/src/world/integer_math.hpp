// What fixed point and the value types compute with.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>

namespace netcore::detail {

// A number with 30 fraction bits, so that only the final rounding shows in a result.
using Fine = std::int64_t;
inline constexpr Fine fine_one = Fine{1} << 30;

// Rounded down: Newton's method from above stops there.
constexpr std::int64_t whole_root(std::uint64_t value) {
  if (value == 0) return 0;
  std::uint64_t root = std::uint64_t{1} << ((std::bit_width(value) + 1) / 2);
  while (value / root < root) root = (root + value / root) / 2;
  return static_cast<std::int64_t>(root);
}

template <std::size_t size>
using Whole = std::array<std::int64_t, size>;

// Up to three parts of 32 bits fit, or four of 31.
template <std::size_t size>
std::uint64_t squared_length(const Whole<size>& vector) {
  std::uint64_t sum = 0;
  for (const std::int64_t part : vector) sum += static_cast<std::uint64_t>(part * part);
  return sum;
}

template <std::size_t size>
std::int64_t largest_magnitude(const Whole<size>& vector) {
  std::int64_t largest = 0;
  for (const std::int64_t part : vector) largest = std::max(largest, std::abs(part));
  return largest;
}

template <std::size_t size>
bool is_no_longer(const Whole<size>& vector, std::int64_t length) {
  return largest_magnitude(vector) <= length && squared_length(vector) <= squared_length(Whole<1>{length});
}

// The same direction with length `fine_one`, from parts of up to 32 bits. Zero stays as it is.
template <std::size_t size>
Whole<size> unit_of(Whole<size> vector) {
  const std::int64_t largest = largest_magnitude(vector);
  if (largest == 0) return vector;
  // Scaled up first, as a short vector's length has too few digits to divide by.
  for (std::int64_t& part : vector) part = part * fine_one / largest;
  const Fine length = whole_root(squared_length(vector));
  for (std::int64_t& part : vector) part = part * fine_one / length;
  return vector;
}

}  // namespace netcore::detail
