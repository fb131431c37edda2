#include "netcore/values.hpp"

#include <cmath>
#include <numbers>

#include "world/integer_math.hpp"

namespace netcore {
namespace {

using detail::divide_rounded;
using detail::fine_one;
using Whole3 = detail::Whole<3>;

constexpr double full_turn = 2 * std::numbers::pi;
// The radians in one step of an Angle, in 2^-40ths.
constexpr std::int64_t radians_per_step = 105'414'357;
// No part but the largest is over 1/sqrt(2), which this many steps to 1 make 2,047.
constexpr std::int64_t rotation_steps = 2895;

// fmod and scaling by a power of two are exact, so every processor gets the same number.
std::int64_t part_of_turn(double value, double turn, int fraction_bits) {
  return std::isfinite(value) ? static_cast<std::int64_t>(std::ldexp(std::fmod(value, turn), fraction_bits)) : 0;
}

Whole3 raw_parts(Vec3 vector) { return {vector.x.raw(), vector.y.raw(), vector.z.raw()}; }

Vec3 vec3_of(const Whole3& parts, std::int64_t per_raw_step) {
  const auto fixed = [=](std::int64_t part) { return Fixed::from_raw(divide_rounded(part, per_raw_step)); };
  return {fixed(parts[0]), fixed(parts[1]), fixed(parts[2])};
}

Whole3 cross_product(const Whole3& a, const Whole3& b, std::int64_t scale) {
  const auto part = [&](std::size_t i, std::size_t j) { return a[i] * b[j] / scale - a[j] * b[i] / scale; };
  return {part(1, 2), part(2, 0), part(0, 1)};
}

}  // namespace

Angle Angle::from_degrees(double degrees) {
  return from_steps(divide_rounded(part_of_turn(degrees, 360, 40), (std::int64_t{360} << 40) / per_turn));
}

Angle Angle::from_radians(double radians) {
  return from_steps(divide_rounded(part_of_turn(radians, full_turn, 40), radians_per_step));
}

double Angle::radians() const { return steps_ * (full_turn / per_turn); }

Fixed Angle::to_fixed() const {
  return Fixed::from_raw(divide_rounded(steps_ * radians_per_step, (std::int64_t{1} << 40) / Fixed::scale));
}

Fixed dot(Vec3 a, Vec3 b) {
  const auto times = [](Fixed left, Fixed right) { return std::int64_t{left.raw()} * right.raw() / Fixed::scale; };
  return Fixed::from_raw(times(a.x, b.x) + times(a.y, b.y) + times(a.z, b.z));
}

Vec3 cross(Vec3 a, Vec3 b) { return vec3_of(cross_product(raw_parts(a), raw_parts(b), Fixed::scale), 1); }

Fixed length(Vec3 vector) { return Fixed::from_raw(detail::whole_root(detail::squared_length(raw_parts(vector)))); }

bool within(Vec3 a, Vec3 b, Fixed distance) {
  const Whole3 from = raw_parts(a);
  const Whole3 to = raw_parts(b);
  return detail::is_no_longer(Whole3{to[0] - from[0], to[1] - from[1], to[2] - from[2]}, distance.raw());
}

Vec3 normalized(Vec3 vector) { return vec3_of(detail::unit_of(raw_parts(vector)), fine_one / Fixed::scale); }

Rotation Rotation::from_parts(Parts parts) {
  parts = detail::unit_of(parts);
  const auto* largest = &*std::ranges::max_element(parts, {}, [](std::int64_t part) { return std::abs(part); });
  Rotation result;
  if (*largest == 0) return result;
  result.largest_ = static_cast<std::int16_t>(largest - parts.data());
  // A quaternion and its negative are the same rotation, so the largest part can be taken to be positive.
  const std::int64_t scale = *largest < 0 ? -rotation_steps : rotation_steps;
  auto* other = result.others_.data();
  for (const std::int64_t& part : parts) {
    if (&part != largest) *other++ = static_cast<std::int16_t>(divide_rounded(part * scale, fine_one));
  }
  return result;
}

Rotation::Parts Rotation::parts() const {
  Parts parts{};
  const auto largest = static_cast<std::size_t>(largest_);
  for (std::size_t at = 0; at < others_.size(); ++at) {
    parts[at < largest ? at : at + 1] = others_[at] * fine_one / rotation_steps;
  }
  // What a client sent may be longer than 1 already.
  const auto one_squared = static_cast<std::uint64_t>(fine_one * fine_one);
  parts[largest] = detail::whole_root(one_squared - std::min(one_squared, detail::squared_length(parts)));
  return parts[largest] > 0 ? parts : detail::unit_of(parts);
}

Rotation Rotation::from_quaternion(Quaternion quaternion) {
  const std::array given{quaternion.x, quaternion.y, quaternion.z, quaternion.w};
  double largest = 0;
  for (const double part : given) {
    if (!std::isfinite(part)) return {};
    largest = std::max(largest, std::abs(part));
  }
  int exponent = 0;
  std::frexp(largest, &exponent);
  Parts parts{};
  std::ranges::transform(given, parts.begin(),
                         [=](double part) { return static_cast<std::int64_t>(std::ldexp(part, 30 - exponent)); });
  return from_parts(parts);
}

Rotation Rotation::around(Vec3 axis, Angle angle) {
  if (axis == Vec3{}) return {};
  const Fixed half = angle.to_fixed() / 2;
  const Whole3 unit = detail::unit_of(raw_parts(axis));
  const auto part = [sine = sin(half).raw()](std::int64_t along) { return along * sine / Fixed::scale; };
  return from_parts({part(unit[0]), part(unit[1]), part(unit[2]), cos(half).raw() * (fine_one / Fixed::scale)});
}

Rotation::Quaternion Rotation::quaternion() const {
  const auto [x, y, z, w] = parts();
  const auto real = [](std::int64_t part) { return static_cast<double>(part) / fine_one; };
  return {real(x), real(y), real(z), real(w)};
}

Rotation Rotation::inverse() const {
  const auto [x, y, z, w] = parts();
  return from_parts({-x, -y, -z, w});
}

Rotation operator*(Rotation second, Rotation first) {
  const auto [ax, ay, az, aw] = second.parts();
  const auto [bx, by, bz, bw] = first.parts();
  return Rotation::from_parts(
      {(aw * bx + ax * bw + ay * bz - az * by) / fine_one, (aw * by - ax * bz + ay * bw + az * bx) / fine_one,
       (aw * bz + ax * by - ay * bx + az * bw) / fine_one, (aw * bw - ax * bx - ay * by - az * bz) / fine_one});
}

// v + 2w(u x v) + 2u x (u x v), for the quaternion (u, w).
Vec3 operator*(Rotation rotation, Vec3 vector) {
  const auto [x, y, z, w] = rotation.parts();
  Whole3 result = raw_parts(vector);
  const Whole3 once = cross_product({x, y, z}, result, fine_one);
  const Whole3 twice = cross_product({x, y, z}, once, fine_one);
  for (std::size_t at = 0; at < result.size(); ++at) result[at] += 2 * (w * once[at] / fine_one + twice[at]);
  return vec3_of(result, 1);
}

}  // namespace netcore
