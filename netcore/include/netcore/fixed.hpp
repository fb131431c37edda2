// Numbers for rules that must give the same result on every machine. All of it is integer arithmetic.
#pragma once

#include <algorithm>
#include <compare>
#include <concepts>
#include <cstdint>

#include "netcore/serialize.hpp"

namespace netcore {

/// A number from -32,768 to just under 32,768, in steps of 1/65,536.
///
/// A result out of range saturates at `lowest()` or `highest()`. So does a division by zero, but 0/0 is 0. Products
/// and quotients round toward zero, so a mirrored motion stays mirrored.
class Fixed {
 public:
  static constexpr int fraction_bits = 16;
  static constexpr std::int64_t scale = std::int64_t{1} << fraction_bits;

  constexpr Fixed() = default;
  constexpr explicit Fixed(std::int32_t whole) : raw_{saturate(whole * scale)} {}
  /// Would drop the fraction. Use `ratio` or `from_double`.
  explicit Fixed(std::floating_point auto) = delete;

  /// From a count of 1/65,536ths.
  static constexpr Fixed from_raw(std::int64_t raw) {
    Fixed result;
    result.raw_ = saturate(raw);
    return result;
  }

  static constexpr Fixed ratio(std::int32_t numerator, std::int32_t denominator) {
    return quotient(numerator * scale, denominator);
  }

  /// Rounds toward zero; NaN gives 0. For constants and settings: arithmetic on doubles differs between machines.
  static constexpr Fixed from_double(double value) {
    if (value > -scale && value < scale) return from_raw(static_cast<std::int64_t>(value * scale));
    if (value > 0) return highest();
    return value < 0 ? lowest() : Fixed{};
  }

  static constexpr Fixed lowest() { return from_raw(INT32_MIN); }
  static constexpr Fixed highest() { return from_raw(INT32_MAX); }
  static constexpr Fixed pi() { return from_raw(205'887); }

  [[nodiscard]] constexpr std::int32_t raw() const { return raw_; }
  [[nodiscard]] constexpr std::int32_t floor() const { return raw_ >> fraction_bits; }
  /// Halves round up.
  [[nodiscard]] constexpr std::int32_t round() const {
    return static_cast<std::int32_t>((raw_ + scale / 2) >> fraction_bits);
  }
  /// Exact.
  [[nodiscard]] constexpr double to_double() const { return static_cast<double>(raw_) / scale; }
  [[nodiscard]] constexpr float to_float() const { return static_cast<float>(to_double()); }

  friend constexpr auto operator<=>(Fixed, Fixed) = default;

  friend constexpr Fixed operator-(Fixed a) { return from_raw(-a.wide()); }
  friend constexpr Fixed operator+(Fixed a, Fixed b) { return from_raw(a.wide() + b.wide()); }
  friend constexpr Fixed operator-(Fixed a, Fixed b) { return from_raw(a.wide() - b.wide()); }
  friend constexpr Fixed operator*(Fixed a, Fixed b) { return from_raw(a.wide() * b.wide() / scale); }
  friend constexpr Fixed operator/(Fixed a, Fixed b) { return quotient(a.wide() * scale, b.wide()); }

  friend constexpr Fixed operator*(Fixed a, std::int32_t times) { return from_raw(a.wide() * times); }
  friend constexpr Fixed operator*(std::int32_t times, Fixed a) { return a * times; }
  friend constexpr Fixed operator/(Fixed a, std::int32_t parts) { return quotient(a.wide(), parts); }
  // These too would drop the fraction.
  Fixed operator*(std::floating_point auto) const = delete;
  Fixed operator/(std::floating_point auto) const = delete;

  constexpr Fixed& operator+=(Fixed other) { return *this = *this + other; }
  constexpr Fixed& operator-=(Fixed other) { return *this = *this - other; }
  constexpr Fixed& operator*=(Fixed other) { return *this = *this * other; }
  constexpr Fixed& operator/=(Fixed other) { return *this = *this / other; }

  template <class Archive>
  void serialize(Archive& archive) {
    detail::transfer(archive, {detail::FieldKind::fixed, INT32_MIN, INT32_MAX}, raw_);
  }

 private:
  static constexpr std::int32_t saturate(std::int64_t raw) {
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(raw, INT32_MIN, INT32_MAX));
  }

  static constexpr Fixed quotient(std::int64_t dividend, std::int64_t divisor) {
    if (divisor != 0) return from_raw(dividend / divisor);
    if (dividend > 0) return highest();
    return dividend < 0 ? lowest() : Fixed{};
  }

  [[nodiscard]] constexpr std::int64_t wide() const { return raw_; }

  std::int32_t raw_ = 0;
};

Fixed operator*(std::floating_point auto, Fixed) = delete;

constexpr Fixed abs(Fixed value) { return std::max(value, -value); }

/// Rounded down, so less than 1/65,536 off. It is 0 for a negative number.
Fixed sqrt(Fixed value);
/// Of any angle in radians, less than 1/65,536 off.
Fixed sin(Fixed angle);
Fixed cos(Fixed angle);
/// The angle of (x, y), from -pi to pi, less than 1/65,536 off. It is 0 for (0, 0).
Fixed atan2(Fixed y, Fixed x);

struct Vec2 {
  Fixed x;
  Fixed y;

  friend constexpr bool operator==(Vec2, Vec2) = default;

  friend constexpr Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
  friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vec2 operator*(Vec2 a, Fixed factor) { return {a.x * factor, a.y * factor}; }
  friend constexpr Vec2 operator*(Fixed factor, Vec2 a) { return a * factor; }
  friend constexpr Vec2 operator/(Vec2 a, Fixed divisor) { return {a.x / divisor, a.y / divisor}; }

  constexpr Vec2& operator+=(Vec2 other) { return *this = *this + other; }
  constexpr Vec2& operator-=(Vec2 other) { return *this = *this - other; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("x", x), field("y", y));
  }
};

/// Only the result saturates, not the products on the way to it.
constexpr Fixed dot(Vec2 a, Vec2 b) {
  return Fixed::from_raw(std::int64_t{a.x.raw()} * b.x.raw() / Fixed::scale +
                         std::int64_t{a.y.raw()} * b.y.raw() / Fixed::scale);
}

/// Positive if `b` has the greater angle, by less than half a turn.
constexpr Fixed cross(Vec2 a, Vec2 b) {
  return Fixed::from_raw(std::int64_t{a.x.raw()} * b.y.raw() / Fixed::scale -
                         std::int64_t{a.y.raw()} * b.x.raw() / Fixed::scale);
}

/// Rounded down, so less than 1/65,536 off, also where the length's square is out of range.
Fixed length(Vec2 vector);
/// The same as `length(a - b) <= distance`, but with no rounding, no saturation and no square root.
bool within(Vec2 a, Vec2 b, Fixed distance);
/// The same direction with length 1; each part is less than 1/65,536 off. (0, 0) stays as it is.
Vec2 normalized(Vec2 vector);
/// (cos, sin) of an angle in radians.
Vec2 unit_vector(Fixed angle);

}  // namespace netcore
