#include "state_sync/field_predictor.hpp"

#include <algorithm>
#include <cstdlib>

#include "wire/packing.hpp"

namespace netcore::detail {
namespace {

// Chosen so that a difference times a ratio fits in 63 bits.
constexpr unsigned ratio_fraction_bits = 16;
constexpr unsigned value_fraction_bits = 8;
constexpr unsigned value_bits = 29;
constexpr std::int64_t largest_term = std::int64_t{1} << (value_bits + value_fraction_bits);

// What rounding a sample to a whole number is taken to add to a term, in 1/256ths.
constexpr std::int64_t sample_noise = 10;
constexpr unsigned longest_unary = 3;
constexpr unsigned most_rice_bits = 62;

constexpr std::int64_t plus(std::int64_t one, std::int64_t other) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(one) + static_cast<std::uint64_t>(other));
}
constexpr std::int64_t minus(std::int64_t one, std::int64_t other) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(one) - static_cast<std::uint64_t>(other));
}

constexpr bool is_real(const FieldType& type) {
  return type.kind == FieldKind::real32 || type.kind == FieldKind::real64;
}

// The layout of a float or a double.
struct RealFormat {
  explicit RealFormat(const FieldType& type)
      : mantissa_bits{type.kind == FieldKind::real32 ? 23U : 52U},
        sign_bit{type.kind == FieldKind::real32 ? 31U : 63U} {}

  [[nodiscard]] bool is_negative(std::int64_t bits) const {
    return (static_cast<std::uint64_t>(bits) >> sign_bit & 1U);
  }
  [[nodiscard]] std::uint64_t magnitude(std::int64_t bits) const {
    return low_bits(static_cast<std::uint64_t>(bits), sign_bit);
  }
  // Subnormal numbers are spaced as those of exponent 1 are.
  [[nodiscard]] int exponent(std::int64_t bits) const {
    return std::max(1, static_cast<int>(magnitude(bits) >> mantissa_bits));
  }
  [[nodiscard]] std::uint64_t exponent_bits(int exponent) const {
    return static_cast<std::uint64_t>(exponent - 1) << mantissa_bits;
  }

  // Neighbouring numbers have neighbouring ordinals.
  [[nodiscard]] std::int64_t to_ordinal(std::int64_t bits) const {
    return static_cast<std::int64_t>(is_negative(bits) ? ~magnitude(bits) : magnitude(bits));
  }
  [[nodiscard]] std::int64_t from_ordinal(std::int64_t ordinal) const {
    return static_cast<std::int64_t>(ordinal < 0 ? magnitude(~ordinal) | std::uint64_t{1} << sign_bit
                                                 : magnitude(ordinal));
  }

  unsigned mantissa_bits;
  unsigned sign_bit;
};

void write_rice(BitWriter& out, std::uint64_t value, unsigned rice_bits) {
  const std::uint64_t quotient = value >> rice_bits;
  if (quotient < longest_unary) {
    out.write(std::uint64_t{1} << quotient, static_cast<unsigned>(quotient) + 1);
  } else {
    out.write(0, longest_unary);
    out.write_natural(quotient - longest_unary);
  }
  out.write(value, rice_bits);
}

std::uint64_t read_rice(BitReader& in, unsigned rice_bits) {
  std::uint64_t quotient = 0;
  while (quotient < longest_unary && !in.read_flag()) ++quotient;
  if (quotient == longest_unary) quotient += in.read_natural();
  return quotient << rice_bits | in.read(rice_bits);
}

}  // namespace

std::int64_t wrap_into_range(const FieldType& type, std::int64_t value) {
  const std::int64_t size = type.high - type.low + 1;
  return type.low + (minus(value, type.low) % size + size) % size;
}

std::int64_t wrapped_difference(const FieldType& type, std::int64_t from, std::int64_t to) {
  const std::int64_t half = (type.high - type.low + 1) / 2;
  return wrap_into_range({type.kind, -half, type.high - type.low - half}, minus(to, from));
}

FieldPredictor::FieldPredictor(std::span<const std::int64_t> ages)
    : count_{ages.size()}, terms_{std::min(count_ - 1, max_terms)} {
  Values noise{};
  noise.fill(sample_noise);
  for (std::size_t term = 0; term < terms_; ++term) {
    for (std::size_t at = 0; at + term + 1 < count_; ++at) {
      ratios_[term][at] = (ages[term] << ratio_fraction_bits) / (ages[at + term + 1] - ages[at]);
      noise[at] = std::min((noise[at] + noise[at + 1]) * ratios_[term][at] >> ratio_fraction_bits, largest_term);
    }
    rounding_noise_[term] = noise[0];
  }
}

void FieldPredictor::write(BitWriter& out, const FieldType& type, const Values& samples, std::int64_t value) const {
  const Forecast guess = forecast(type, samples);
  if (is_real(type)) value = RealFormat{type}.to_ordinal(value);
  const std::int64_t miss = wraps(type.kind) ? wrapped_difference(type, guess.value, value) : minus(value, guess.value);
  write_rice(out, zigzag(guess.rounded_up ? miss : minus(0, miss)), guess.rice_bits);
}

std::int64_t FieldPredictor::read(BitReader& in, const FieldType& type, const Values& samples) const {
  const Forecast guess = forecast(type, samples);
  const std::int64_t miss = unzigzag(read_rice(in, guess.rice_bits));
  const std::int64_t value = guess.rounded_up ? plus(guess.value, miss) : minus(guess.value, miss);
  if (is_real(type)) return RealFormat{type}.from_ordinal(value);
  return wraps(type.kind) ? wrap_into_range(type, value) : value;
}

FieldPredictor::Forecast FieldPredictor::forecast(const FieldType& type, const Values& samples) const {
  if (is_real(type)) return forecast_real(type, samples);
  if (wraps(type.kind)) {
    Values unwrapped{wrap_into_range(type, samples[0])};
    for (std::size_t at = 1; at < count_; ++at) {
      unwrapped[at] = unwrapped[at - 1] + wrapped_difference(type, samples[at - 1], samples[at]);
    }
    Forecast guess = extrapolate(unwrapped);
    guess.value = wrap_into_range(type, guess.value);
    return guess;
  }
  Forecast guess = extrapolate(samples);
  guess.value = std::clamp(guess.value, type.low, type.high);
  return guess;
}

// A real's bits are linear only within one exponent, so the samples are brought to the largest of theirs.
FieldPredictor::Forecast FieldPredictor::forecast_real(const FieldType& type, const Values& samples) const {
  const RealFormat format{type};
  int common = 1;
  for (std::size_t at = 0; at < count_; ++at) common = std::max(common, format.exponent(samples[at]));
  Values scaled{};
  for (std::size_t at = 0; at < count_; ++at) {
    const int exponent = format.exponent(samples[at]);
    const std::uint64_t mantissa = format.magnitude(samples[at]) - format.exponent_bits(exponent);
    const auto size = static_cast<std::int64_t>(mantissa >> std::min(common - exponent, 63));
    scaled[at] = format.is_negative(samples[at]) ? -size : size;
  }

  Forecast guess = extrapolate(scaled);
  const auto size = static_cast<std::uint64_t>(std::abs(guess.value));
  const int finer = std::min(static_cast<int>(format.mantissa_bits + 1) - static_cast<int>(width_of(size)), common - 1);
  const std::uint64_t mantissa = finer >= 0 ? size << finer : size >> -finer;
  const std::uint64_t magnitude = size == 0 ? 0 : mantissa + format.exponent_bits(common - finer);
  guess.value = static_cast<std::int64_t>(guess.value < 0 ? ~magnitude : magnitude);
  guess.rice_bits = static_cast<unsigned>(
      std::clamp(static_cast<int>(guess.rice_bits) + finer, 0, static_cast<int>(format.sign_bit) - 1));
  return guess;
}

// Sums Newton's series up to its smallest term. The size of that term, over all the samples, is the likely miss.
FieldPredictor::Forecast FieldPredictor::extrapolate(const Values& samples) const {
  Values table{};
  std::uint64_t spread = 0;
  for (std::size_t at = 1; at < count_; ++at) {
    table[at] = minus(samples[at], samples[0]);
    spread |= zigzag(table[at]);
  }
  const unsigned dropped = std::max(width_of(spread), value_bits) - value_bits;
  for (std::int64_t& value : table) value = (value >> dropped) * (1 << value_fraction_bits);

  std::int64_t sum = 0;
  std::int64_t best_sum = 0;
  std::int64_t least_miss = INT64_MAX;
  for (std::size_t term = 0; term < terms_; ++term) {
    const std::size_t windows = count_ - term - 1;
    for (std::size_t at = 0; at < windows; ++at) {
      const std::int64_t next = (table[at] - table[at + 1]) * ratios_[term][at] >> ratio_fraction_bits;
      table[at] = std::clamp(next, -largest_term, largest_term);
    }
    std::int64_t miss = std::abs(table[windows - 1]);
    for (std::size_t at = windows - 1; at-- > 0;) miss = (miss + std::abs(table[at])) / 2;
    miss += rounding_noise_[term];
    if (miss < least_miss) {
      least_miss = miss;
      best_sum = sum;
    }
    sum += table[0];
  }

  const std::int64_t rounded = (best_sum + (1 << (value_fraction_bits - 1))) >> value_fraction_bits;
  const unsigned miss_bits = width_of(static_cast<std::uint64_t>(least_miss - least_miss / 8) >> value_fraction_bits);
  return {.value = plus(samples[0], static_cast<std::int64_t>(static_cast<std::uint64_t>(rounded) << dropped)),
          .rice_bits = std::min(miss_bits + dropped, most_rice_bits),
          .rounded_up = rounded * (1 << value_fraction_bits) > best_sum};
}

}  // namespace netcore::detail
