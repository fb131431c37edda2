#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "state_sync/snapshot_format.hpp"
#include "wire/bits.hpp"

namespace netcore::detail {

// Codes a field as what is left after predicting it from its samples.
//
// The prediction is a constant, a line, a parabola or a cubic: whichever would have missed the samples themselves by
// least. That miss also sets the parameter of the remainder's Rice code. Both ends work this out from the same samples,
// in integers, so it costs no bits, is the same on every processor, and needs no state for each client.
class FieldPredictor {
 public:
  using Values = std::array<std::int64_t, max_samples>;  // newest first

  // How many ticks old each sample is: at least two, rising, from 1 to `max_sample_age`.
  explicit FieldPredictor(std::span<const std::int64_t> ages);

  void write(BitWriter& out, const FieldType& type, const Values& samples, std::int64_t value) const;
  // Throws DecodeError. The result may be outside the type's range.
  std::int64_t read(BitReader& in, const FieldType& type, const Values& samples) const;

 private:
  static constexpr std::size_t max_terms = 4;

  struct Forecast {
    std::int64_t value = 0;
    unsigned rice_bits = 0;
    bool rounded_up = false;  // so a remainder of -1 is likelier than one of 1
  };

  [[nodiscard]] Forecast forecast(const FieldType& type, const Values& samples) const;
  [[nodiscard]] Forecast forecast_real(const FieldType& type, const Values& samples) const;
  [[nodiscard]] Forecast extrapolate(const Values& samples) const;

  std::size_t count_;
  std::size_t terms_;
  // Newton's divided differences, scaled to the present: each term is the differences of the last, times these.
  std::array<Values, max_terms> ratios_{};
  std::array<std::int64_t, max_terms> rounding_noise_{};
};

// The shortest way round a field that wraps.
std::int64_t wrapped_difference(const FieldType& type, std::int64_t from, std::int64_t to);
std::int64_t wrap_into_range(const FieldType& type, std::int64_t value);

}  // namespace netcore::detail
