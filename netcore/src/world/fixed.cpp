#include "netcore/fixed.hpp"

#include <cstdlib>

#include "world/integer_math.hpp"

namespace netcore {
namespace {

using detail::Fine;
constexpr Fine one = detail::fine_one;
constexpr Fine half_pi = 1'686'629'713;

constexpr Fine times(Fine a, Fine b) { return a * b / one; }

Fixed rounded(Fine value) {
  constexpr Fine step = one / Fixed::scale;
  return Fixed::from_raw((value + (value < 0 ? -step : step) / 2) / step);
}

// A full turn is 2^64, so angles wrap by themselves.
using Phase = std::uint64_t;
constexpr Phase quarter_turn = Phase{1} << 62U;
constexpr Phase half_turn = 2 * quarter_turn;

Phase phase_of(Fixed angle) {
  constexpr Phase per_raw_step = 44'798'133'900'177;  // 2^48 / 2 pi
  return static_cast<Phase>(std::int64_t{angle.raw()}) * per_raw_step;
}

Fixed sine_of(Phase phase) {
  const Phase in_half = phase % half_turn;
  const Phase in_quarter = std::min(in_half, half_turn - in_half);
  const Fine x = times(static_cast<Fine>(in_quarter >> 32U), half_pi);
  const Fine square = times(x, x);
  Fine series = one;  // Taylor's, from its last term inward
  for (Fine n = 12; n >= 2; n -= 2) series = one - times(series, square) / (n * (n + 1));
  return rounded(times(phase < half_turn ? x : -x, series));
}

// Of a slope from 0 to 1.
Fine arctangent(Fine slope) {
  // The series is slow near 1, so a steep slope is measured from the diagonal.
  const bool steep = slope > one * 2 / 5;
  const Fine x = steep ? (slope - one) * one / (slope + one) : slope;
  const Fine square = times(x, x);
  Fine series = 0;
  for (Fine n = 17; n >= 1; n -= 2) series = one / n - times(series, square);
  return times(x, series) + (steep ? half_pi / 2 : 0);
}

detail::Whole<2> raw_parts(Vec2 vector) { return {vector.x.raw(), vector.y.raw()}; }

std::int64_t magnitude(Fixed value) { return std::abs(std::int64_t{value.raw()}); }

}  // namespace

Fixed sqrt(Fixed value) {
  if (value < Fixed{}) return {};
  return Fixed::from_raw(detail::whole_root(static_cast<std::uint64_t>(value.raw() * Fixed::scale)));
}

Fixed sin(Fixed angle) { return sine_of(phase_of(angle)); }
Fixed cos(Fixed angle) { return sine_of(phase_of(angle) + quarter_turn); }

Fixed atan2(Fixed y, Fixed x) {
  const std::int64_t rise = magnitude(y);
  const std::int64_t run = magnitude(x);
  if (rise == 0 && run == 0) return {};
  Fine angle = rise <= run ? arctangent(rise * one / run) : half_pi - arctangent(run * one / rise);
  if (x < Fixed{}) angle = 2 * half_pi - angle;
  return rounded(y < Fixed{} ? -angle : angle);
}

Fixed length(Vec2 vector) { return Fixed::from_raw(detail::whole_root(detail::squared_length(raw_parts(vector)))); }

bool within(Vec2 a, Vec2 b, Fixed distance) {
  const detail::Whole<2> between{std::int64_t{a.x.raw()} - b.x.raw(), std::int64_t{a.y.raw()} - b.y.raw()};
  return detail::is_no_longer(between, distance.raw());
}

Vec2 normalized(Vec2 vector) {
  const auto [x, y] = detail::unit_of(raw_parts(vector));
  return {rounded(x), rounded(y)};
}

Vec2 unit_vector(Fixed angle) { return {cos(angle), sin(angle)}; }

}  // namespace netcore
