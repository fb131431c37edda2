// Numbers, angles, vectors and rotations for a game's types. Each holds only whole steps, and rounds when it is set, so
// the rules run on exactly what is sent. Their own arithmetic gives the same steps on every processor, and the view
// blends each in its own way.
//
//   struct Ship {
//     netcore::QuantizedVec3<-500, 500, 1000> position;  // to the millimetre, in 60 bits
//     netcore::Rotation attitude;                        // 38 bits
//     netcore::Angle turret;                             // 16 bits
//     netcore::Quantized<0, 1, 100> throttle;            // 7 bits
//   };
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "netcore/fixed.hpp"

namespace netcore {

namespace detail {

// Halves round away from zero. The divisor is positive.
constexpr std::int64_t divide_rounded(std::int64_t dividend, std::int64_t divisor) {
  return (dividend + (dividend < 0 ? -divisor : divisor) / 2) / divisor;
}

}  // namespace detail

/// A real number from `low` to `high`, in steps of 1/`per_unit`. It is used as a double is: `speed += 0.1`.
///
/// It takes the nearest step to whatever it is given. So a value outside the range becomes `low` or `high`, and NaN
/// becomes what a new one holds: 0, or the end of the range that is nearer to 0.
template <std::int32_t low, std::int32_t high, std::int32_t per_unit>
class Quantized {
  static_assert(low < high, "Quantized<low, high, per_unit> needs low < high");
  static_assert(per_unit >= 1 && per_unit <= 1'000'000, "Quantized<low, high, per_unit> takes 1 to 1,000,000 per unit");
  static constexpr detail::FieldType type{detail::FieldKind::quantized, std::int64_t{low} * per_unit,
                                          std::int64_t{high} * per_unit, per_unit};
  static_assert(type.low >= INT32_MIN && type.high <= INT32_MAX,
                "Quantized<low, high, per_unit> counts its steps in 32 bits: narrow the range or take fewer steps");

 public:
  constexpr Quantized() = default;
  constexpr Quantized(double value) : steps_{in_range(steps_in(value))} {}
  constexpr Quantized(Fixed value) : Quantized{value.to_double()} {}

  static constexpr Quantized from_steps(std::int64_t steps) {
    Quantized result;
    result.steps_ = in_range(steps);
    return result;
  }

  [[nodiscard]] constexpr std::int32_t steps() const { return steps_; }
  constexpr operator double() const { return static_cast<double>(steps_) / per_unit; }
  [[nodiscard]] constexpr float to_float() const { return static_cast<float>(double{*this}); }
  [[nodiscard]] constexpr Fixed to_fixed() const {
    return Fixed::from_raw(detail::divide_rounded(steps_ * Fixed::scale, per_unit));
  }

  /// The amount is rounded to whole steps first, so less than half a step changes nothing.
  constexpr Quantized& operator+=(double amount) { return *this = from_steps(steps_ + steps_in(amount)); }
  constexpr Quantized& operator-=(double amount) { return *this += -amount; }
  constexpr Quantized& operator+=(Fixed amount) { return *this += amount.to_double(); }
  constexpr Quantized& operator-=(Fixed amount) { return *this -= amount.to_double(); }
  constexpr Quantized& operator*=(double factor) { return *this = double{*this} * factor; }

  // Without these, Fixed's operators for whole numbers would be chosen, and drop the fraction.
  friend constexpr Fixed operator*(Fixed a, Quantized b) { return a * b.to_fixed(); }
  friend constexpr Fixed operator*(Quantized a, Fixed b) { return a.to_fixed() * b; }
  friend constexpr Fixed operator/(Fixed a, Quantized b) { return a / b.to_fixed(); }
  explicit operator Fixed() const = delete;  ///< Use `to_fixed`.

  template <class Archive>
  void serialize(Archive& archive) {
    detail::transfer(archive, type, steps_);
  }

 private:
  // Scaling by a power of two is exact, and the rest is integers, so no processor can round it another way.
  static constexpr std::int64_t steps_in(double value) {
    constexpr std::int64_t fine = std::int64_t{1} << 30;
    constexpr std::int64_t whole_span = (std::int64_t{1} << 32) / per_unit + 1;
    constexpr auto most = static_cast<double>(whole_span);
    if (!(value >= -most && value <= most)) return value > 0 ? INT64_MAX / 2 : (value < 0 ? INT64_MIN / 2 : 0);
    return detail::divide_rounded(static_cast<std::int64_t>(value * fine) * per_unit, fine);
  }

  static constexpr std::int32_t in_range(std::int64_t steps) {
    return static_cast<std::int32_t>(std::clamp(steps, type.low, type.high));
  }

  std::int32_t steps_ = in_range(0);
};

/// A direction, in 65,536 steps to the turn. It wraps around, and the view turns it the short way.
class Angle {
 public:
  static constexpr std::int32_t per_turn = 65'536;

  constexpr Angle() = default;

  static constexpr Angle from_steps(std::int64_t steps) {
    Angle result;
    result.steps_ = static_cast<std::int16_t>(steps);
    return result;
  }
  /// Of any size. NaN and the infinities give 0.
  static Angle from_degrees(double degrees);
  static Angle from_radians(double radians);
  static Angle from_radians(Fixed radians) { return from_radians(radians.to_double()); }
  /// From the x axis toward the y axis. It is 0 for (0, 0).
  static Angle of(Vec2 direction) { return from_radians(atan2(direction.y, direction.x)); }

  /// These are from minus half a turn to just under half a turn, so `(to - from).degrees()` is the short way.
  [[nodiscard]] constexpr std::int32_t steps() const { return steps_; }
  [[nodiscard]] constexpr double degrees() const { return steps_ * (360.0 / per_turn); }
  [[nodiscard]] double radians() const;
  /// In radians.
  [[nodiscard]] Fixed to_fixed() const;

  friend constexpr bool operator==(Angle, Angle) = default;

  friend constexpr Angle operator-(Angle a) { return from_steps(-a.steps_); }
  friend constexpr Angle operator+(Angle a, Angle b) { return from_steps(a.steps_ + b.steps_); }
  friend constexpr Angle operator-(Angle a, Angle b) { return from_steps(a.steps_ - b.steps_); }
  friend constexpr Angle operator*(Angle a, std::int32_t times) { return from_steps(std::int64_t{a.steps_} * times); }
  Angle operator*(std::floating_point auto) const = delete;  ///< Would drop the fraction.

  constexpr Angle& operator+=(Angle other) { return *this = *this + other; }
  constexpr Angle& operator-=(Angle other) { return *this = *this - other; }

  template <class Archive>
  void serialize(Archive& archive) {
    detail::transfer(archive, {detail::FieldKind::angle, INT16_MIN, INT16_MAX}, steps_);
  }

 private:
  std::int16_t steps_ = 0;
};

inline Fixed sin(Angle angle) { return sin(angle.to_fixed()); }
inline Fixed cos(Angle angle) { return cos(angle.to_fixed()); }
inline Vec2 unit_vector(Angle angle) { return unit_vector(angle.to_fixed()); }

/// A field for an entity that respawns or is moved by a jump. On the tick of a `mark`, all of the entity changes at
/// once: the view blends nothing across it.
class Teleports {
 public:
  constexpr void mark() { count_ = static_cast<std::uint8_t>((count_ + 1) % cycle); }

  friend constexpr bool operator==(Teleports, Teleports) = default;

  template <class Archive>
  void serialize(Archive& archive) {
    detail::transfer(archive, {.kind = detail::FieldKind::ranged, .low = 0, .high = cycle - 1, .teleports = true},
                     count_);
  }

 private:
  static constexpr int cycle = 16;

  std::uint8_t count_ = 0;
};

/// To compute with, as Vec2 is. A QuantizedVec3 packs smaller.
struct Vec3 {
  Fixed x;
  Fixed y;
  Fixed z;

  friend constexpr bool operator==(Vec3, Vec3) = default;

  friend constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
  friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr Vec3 operator*(Vec3 a, Fixed factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
  friend constexpr Vec3 operator*(Fixed factor, Vec3 a) { return a * factor; }
  friend constexpr Vec3 operator/(Vec3 a, Fixed divisor) { return {a.x / divisor, a.y / divisor, a.z / divisor}; }

  constexpr Vec3& operator+=(Vec3 other) { return *this = *this + other; }
  constexpr Vec3& operator-=(Vec3 other) { return *this = *this - other; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("x", x), field("y", y), field("z", z));
  }
};

/// These round and saturate as those of Vec2 do.
Fixed dot(Vec3 a, Vec3 b);
Vec3 cross(Vec3 a, Vec3 b);
Fixed length(Vec3 vector);
bool within(Vec3 a, Vec3 b, Fixed distance);
Vec3 normalized(Vec3 vector);

/// A place or a velocity in a cube.
template <std::int32_t low, std::int32_t high, std::int32_t per_unit>
struct QuantizedVec3 {
  Quantized<low, high, per_unit> x;
  Quantized<low, high, per_unit> y;
  Quantized<low, high, per_unit> z;

  static constexpr QuantizedVec3 from(Vec3 vector) { return {vector.x, vector.y, vector.z}; }
  [[nodiscard]] constexpr Vec3 to_vec3() const { return {x.to_fixed(), y.to_fixed(), z.to_fixed()}; }

  friend constexpr bool operator==(const QuantizedVec3&, const QuantizedVec3&) = default;

  constexpr QuantizedVec3& operator+=(Vec3 step) { return *this = {x += step.x, y += step.y, z += step.z}; }
  constexpr QuantizedVec3& operator-=(Vec3 step) { return *this += -step; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("x", x), field("y", y), field("z", z));
  }
};

/// An attitude in space, to within 0.07 degrees. The view turns it along the shortest arc.
class Rotation {
 public:
  /// As engines and physics libraries have it.
  struct Quaternion {
    double x = 0;
    double y = 0;
    double z = 0;
    double w = 1;
  };

  /// No rotation.
  constexpr Rotation() = default;

  /// It need not have length 1. One of length 0, or with a NaN or an infinity, gives no rotation.
  static Rotation from_quaternion(Quaternion quaternion);
  /// By the right-hand rule. The axis need not have length 1; (0, 0, 0) gives no rotation.
  static Rotation around(Vec3 axis, Angle angle);

  /// Of length 1, with its largest part positive.
  [[nodiscard]] Quaternion quaternion() const;
  [[nodiscard]] Rotation inverse() const;

  friend constexpr bool operator==(const Rotation&, const Rotation&) = default;

  /// `second * first` does both. Each product is rounded, so keep an Angle for what turns slowly about one axis.
  friend Rotation operator*(Rotation second, Rotation first);
  friend Vec3 operator*(Rotation rotation, Vec3 vector);

  template <class Archive>
  void serialize(Archive& archive) {
    constexpr detail::FieldType part{detail::FieldKind::rotation, -largest_stored, largest_stored};
    detail::transfer(archive, {detail::FieldKind::ranged, 0, 3}, largest_);
    for (std::int16_t& other : others_) detail::transfer(archive, part, other);
  }

 private:
  using Parts = std::array<std::int64_t, 4>;  // x, y, z and w

  static constexpr std::int64_t largest_stored = 2047;

  static Rotation from_parts(Parts parts);
  [[nodiscard]] Parts parts() const;

  // A unit quaternion's largest part follows from the other three.
  std::int16_t largest_ = 3;
  std::array<std::int16_t, 3> others_{};
};

}  // namespace netcore
