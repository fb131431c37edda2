#include "netcore/values.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "golden_values.hpp"

namespace {

using namespace netcore;
using Metres = Quantized<-500, 500, 1000>;
using Quaternion = Rotation::Quaternion;

template <class T>
std::size_t bits_of(const T& value) {
  return detail::pack_bits(detail::saver(value)).bits;
}

double degrees_between(Quaternion a, Quaternion b) {
  const auto dot = [](Quaternion p, Quaternion q) { return p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w; };
  const double cosine = std::abs(dot(a, b)) / std::sqrt(dot(a, a) * dot(b, b));
  return 2 * std::acos(std::min(cosine, 1.0)) * 180 / std::numbers::pi;
}

Quaternion any_quaternion(Dice& dice) {
  const auto part = [&] { return dice.between(-1'000'000, 1'000'000) / 1024.0; };
  return {part(), part(), part(), part()};
}

Vec3 vec3(int x, int y, int z) { return {Fixed{x}, Fixed{y}, Fixed{z}}; }

TEST(Values, PackSmall) {
  EXPECT_EQ(bits_of(Quantized<0, 1, 100>{}), 7U);
  EXPECT_EQ(bits_of(QuantizedVec3<-500, 500, 1000>{}), 60U);
  EXPECT_EQ(bits_of(Angle{}), 16U);
  EXPECT_EQ(bits_of(Rotation{}), 38U);
}

TEST(Quantized, HoldsTheNearestStep) {
  static_assert(Metres{1.2344}.steps() == 1234 && Metres{-1.2346}.steps() == -1235 && Metres{0.1F}.steps() == 100);
  static_assert(Metres{Fixed::ratio(1, 4)} == 0.25 && Metres{2} * 1.5 == 3.0 && Metres{2} < 1000);
  static_assert(Fixed{2} * Metres{1.5} == Fixed{3} && Fixed{3} / Metres{1.5} == Fixed{2});
  for (std::int32_t steps = -500'000; steps <= 500'000; steps += 997) {
    const Metres value = Metres::from_steps(steps);
    ASSERT_EQ(Metres{double{value}}.steps(), steps);
    ASSERT_EQ(Metres{value.to_float()}.steps(), steps);
    ASSERT_EQ(Metres{value.to_fixed()}.steps(), steps);
    ASSERT_EQ(from_bytes<Metres>(to_bytes(value)).steps(), steps);
  }
}

TEST(Quantized, ClampsWhatIsOutOfRangeAndTakesNanForZero) {
  for (const double large : {500.001, 5e6, 1e300, HUGE_VAL}) {
    EXPECT_EQ(Metres{large}, 500);
    EXPECT_EQ(Metres{-large}, -500);
    EXPECT_EQ(Metres{-500} += 2 * large, 500);
  }
  EXPECT_EQ(Metres{NAN}, 0);
  EXPECT_EQ((Quantized<5, 9, 2>{NAN}), 5);
  EXPECT_EQ(Metres{3} += NAN, 3);
  EXPECT_EQ((Quantized<-2000, 2000, 1'000'000>{-2000} += 4000), 2000);
  EXPECT_THROW((from_bytes<Quantized<0, 1, 100>>(Bytes{std::byte{101}})), DecodeError);
}

TEST(Angle, WrapsAround) {
  EXPECT_EQ(Angle::from_degrees(135) + Angle::from_degrees(90), Angle::from_degrees(-135));
  EXPECT_NEAR((Angle::from_degrees(-170) - Angle::from_degrees(170)).degrees(), 20, 0.01);
  EXPECT_EQ(Angle::from_degrees(90 + 360e9), Angle::of({Fixed{}, Fixed{3}}));
  EXPECT_EQ(Angle::from_degrees(NAN), Angle{});
  EXPECT_EQ(Angle::from_radians(HUGE_VAL), Angle{});
  EXPECT_EQ(unit_vector(Angle::from_degrees(180)), (Vec2{Fixed{-1}, Fixed{}}));
  for (std::int32_t steps = 0; steps < Angle::per_turn; steps += 7) {
    const Angle angle = Angle::from_steps(steps);
    ASSERT_EQ(Angle::from_degrees(angle.degrees()), angle);
    ASSERT_EQ(Angle::from_radians(angle.radians()), angle);
    ASSERT_EQ(Angle::from_radians(angle.to_fixed()), angle);
  }
}

TEST(Vec3, MeasuresInThreeDimensions) {
  EXPECT_EQ(length(vec3(2, 3, 6)), Fixed{7});
  EXPECT_EQ(dot(vec3(1, 2, 3), vec3(4, -5, 6)), Fixed{12});
  EXPECT_EQ(cross(vec3(1, 2, 3), vec3(4, 5, 6)), vec3(-3, 6, -3));
  EXPECT_EQ(normalized(vec3(0, 0, -9)), vec3(0, 0, -1));
  EXPECT_TRUE(within(vec3(1, 1, 1), vec3(3, 4, 7), Fixed{7}));
  EXPECT_FALSE(within(vec3(1, 1, 1), vec3(3, 4, 7), Fixed{7} - Fixed::from_raw(1)));
  const Vec3 corner{Fixed::lowest(), Fixed::lowest(), Fixed::lowest()};
  EXPECT_EQ(length(corner), Fixed::highest());
  EXPECT_FALSE(within(corner, -corner, Fixed::highest()));
}

TEST(Rotation, IsWithinItsStatedError) {
  Dice dice{1};
  for (int round = 0; round < 5000; ++round) {
    const Quaternion given = any_quaternion(dice);
    const Rotation rotation = Rotation::from_quaternion(given);
    ASSERT_LT(degrees_between(rotation.quaternion(), given), 0.07);
    ASSERT_EQ(from_bytes<Rotation>(to_bytes(rotation)), rotation);
    ASSERT_LT(degrees_between((rotation * rotation.inverse()).quaternion(), {}), 0.14);
  }
  EXPECT_EQ(Rotation::from_quaternion({0, 0, 0, 0}), Rotation{});
  EXPECT_EQ(Rotation::from_quaternion({1, NAN, 0, 0}), Rotation{});
  EXPECT_EQ(Rotation::from_quaternion({1e300, 0, 0, 0}), Rotation::from_quaternion({-1e-300, 0, 0, 0}));
}

TEST(Rotation, TurnsByTheRightHandRuleAndFromTheRight) {
  const Rotation yaw = Rotation::around(vec3(0, 0, 5), Angle::from_degrees(90));
  const Rotation roll = Rotation::around(vec3(1, 0, 0), Angle::from_degrees(90));
  const Fixed close = Fixed::ratio(1, 50);
  EXPECT_TRUE(within(yaw * vec3(10, 0, 0), vec3(0, 10, 0), close));
  EXPECT_TRUE(within((roll * yaw) * vec3(10, 0, 0), vec3(0, 0, 10), close));
  EXPECT_EQ(Rotation{} * vec3(1, 2, 3), vec3(1, 2, 3));
}

TEST(Rotation, AnyBitsThatLoadAreARotation) {
  const auto longest = from_bytes<Rotation>(Bytes(5));
  EXPECT_NEAR(length(longest * vec3(100, 0, 0)).to_double(), 100, 0.01);
}

TEST(Values, GiveTheGoldenHash) { EXPECT_EQ(golden_values::play(), golden_values::expected); }

}  // namespace
