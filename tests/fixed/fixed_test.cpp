#include "netcore/fixed.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <set>
#include <vector>

#include <gtest/gtest.h>

#include "netcore/dice.hpp"

namespace netcore {

void PrintTo(Fixed value, std::ostream* out) { *out << value.to_double(); }

namespace {

constexpr Fixed tiny = Fixed::from_raw(1);
constexpr double bound = tiny.to_double();

// The edges of the range, and numbers of every size between.
std::vector<Fixed> samples(std::size_t count) {
  std::vector<Fixed> values{Fixed{}, tiny, -tiny, Fixed{1}, Fixed{-1}, Fixed::lowest(), Fixed::highest()};
  Dice dice{7};
  while (values.size() < count) {
    const std::int32_t bits = dice.between(INT32_MIN, INT32_MAX);
    values.push_back(Fixed::from_raw(bits >> dice.between(0, 30)));
  }
  return values;
}

double clamped(double exact) { return std::clamp(exact, Fixed::lowest().to_double(), Fixed::highest().to_double()); }

TEST(Fixed, ConvertsBothWays) {
  EXPECT_EQ(Fixed{3}.raw(), 3 * 65'536);
  EXPECT_EQ(Fixed::ratio(-3, 4).to_double(), -0.75);
  EXPECT_EQ(Fixed::from_double(10.5).raw(), 688'128);
  EXPECT_EQ(Fixed::ratio(-1, 4).floor(), -1);
  EXPECT_EQ(Fixed::ratio(5, 2).round(), 3);
  EXPECT_EQ(Fixed::ratio(-5, 2).round(), -2);
  EXPECT_EQ(Fixed::highest().round(), 32'768);
  EXPECT_NEAR(Fixed::pi().to_double(), std::numbers::pi, bound / 2);
}

template <class Factor>
concept ScalesFixed = requires(Fixed value, Factor factor) {
  value* factor;
};

TEST(Fixed, NeverDropsTheFractionOfAFloat) {
  EXPECT_FALSE((std::is_constructible_v<Fixed, double>));
  EXPECT_FALSE(ScalesFixed<double>);
  EXPECT_TRUE(ScalesFixed<int>);
}

TEST(Fixed, SaturatesWhereItWouldOverflow) {
  EXPECT_EQ(Fixed{40'000}, Fixed::highest());
  EXPECT_EQ(-Fixed::lowest(), Fixed::highest());
  EXPECT_EQ(abs(Fixed::lowest()), Fixed::highest());
  EXPECT_EQ(Fixed::lowest() / -1, Fixed::highest());
  EXPECT_EQ(Fixed::lowest() * INT32_MAX, Fixed::lowest());
  EXPECT_EQ(Fixed::from_double(1e300), Fixed::highest());
  EXPECT_EQ(Fixed::from_double(-INFINITY), Fixed::lowest());
  EXPECT_EQ(Fixed::from_double(NAN), Fixed{});
}

TEST(Fixed, DividesByZero) {
  EXPECT_EQ(tiny / Fixed{}, Fixed::highest());
  EXPECT_EQ(-tiny / 0, Fixed::lowest());
  EXPECT_EQ(Fixed::ratio(0, 0), Fixed{});
}

TEST(Fixed, ArithmeticIsTheExactResultRoundedTowardZero) {
  const auto values = samples(300);
  for (const Fixed a : values) {
    for (const Fixed b : values) {
      ASSERT_EQ(a + b, Fixed::from_double(a.to_double() + b.to_double()));
      ASSERT_EQ(a - b, Fixed::from_double(a.to_double() - b.to_double()));
      ASSERT_EQ(a * b, Fixed::from_double(a.to_double() * b.to_double()));
      ASSERT_EQ(a / b, Fixed::from_double(a.to_double() / b.to_double()));
    }
  }
}

TEST(Fixed, SquareRootIsRoundedDown) {
  for (const Fixed value : samples(100'000)) {
    ASSERT_EQ(sqrt(abs(value)), Fixed::from_double(std::sqrt(abs(value).to_double())));
  }
  EXPECT_EQ(sqrt(Fixed{-4}), Fixed{});
}

TEST(Fixed, SineAndCosineKeepTheirBoundForAnyAngle) {
  std::vector<Fixed> angles = samples(100'000);
  for (Fixed angle; angle <= 2 * Fixed::pi(); angle += tiny) angles.push_back(angle);
  for (const Fixed angle : angles) {
    ASSERT_NEAR(sin(angle).to_double(), std::sin(angle.to_double()), bound) << angle.raw();
    ASSERT_NEAR(cos(angle).to_double(), std::cos(angle.to_double()), bound) << angle.raw();
  }
  EXPECT_EQ(unit_vector(Fixed{}), (Vec2{Fixed{1}, Fixed{}}));
}

TEST(Fixed, Atan2KeepsItsBoundInEveryQuadrant) {
  const auto values = samples(400);
  for (const Fixed y : values) {
    for (const Fixed x : values) ASSERT_NEAR(atan2(y, x).to_double(), std::atan2(y.to_double(), x.to_double()), bound);
  }
}

// A bound alone would let machines, or versions, differ in the last bit.
TEST(Fixed, FunctionsGiveTheSameBitsEverywhere) {
  Dice digest{0};
  Fixed previous;
  for (const Fixed value : samples(10'000)) {
    const Vec2 vector{value, previous};
    for (const Fixed result :
         {sqrt(value), sin(value), cos(value), atan2(value, previous), length(vector), normalized(vector).x}) {
      digest = digest.keyed(static_cast<std::uint32_t>(result.raw()));
    }
    previous = value;
  }
  EXPECT_EQ(digest.next(), 3'962'614'638'610'002'708U);
}

TEST(Fixed, SurvivesTheWire) {
  for (const Fixed value : samples(200))
    ASSERT_EQ(from_bytes<Vec2>(to_bytes(Vec2{value, -value})), (Vec2{value, -value}));
}

TEST(Vec2, LengthAndDirectionKeepTheirBoundsAtAnySize) {
  const auto values = samples(300);
  for (const Fixed x : values) {
    for (const Fixed y : values) {
      const double exact = std::hypot(x.to_double(), y.to_double());
      ASSERT_NEAR(length({x, y}).to_double(), clamped(exact), bound);
      if (exact == 0) continue;
      ASSERT_NEAR(normalized({x, y}).x.to_double(), x.to_double() / exact, bound);
      ASSERT_NEAR(normalized({x, y}).y.to_double(), y.to_double() / exact, bound);
    }
  }
  EXPECT_EQ(normalized({}), Vec2{});
}

TEST(Vec2, WithinIsExact) {
  const Vec2 corner{Fixed{3000}, Fixed{-4000}};
  EXPECT_TRUE(within({}, corner, Fixed{5000}));
  EXPECT_FALSE(within({}, corner, Fixed{5000} - tiny));
  EXPECT_FALSE(within({}, corner + Vec2{tiny, {}}, Fixed{5000}));
  EXPECT_FALSE(within(corner, corner, -tiny));
  EXPECT_FALSE(within({Fixed::lowest(), Fixed::lowest()}, {Fixed::highest(), Fixed::highest()}, Fixed::highest()));
}

TEST(Vec2, ProductsSaturateOnlyAtTheEnd) {
  const Vec2 far{Fixed{1000}, Fixed{1000}};
  EXPECT_EQ(dot(far, {Fixed{1000}, Fixed{-999}}), Fixed{1000});
  EXPECT_EQ(dot(far, far), Fixed::highest());
  EXPECT_EQ(cross(far, {Fixed{999}, Fixed{1000}}), Fixed{1000});
  EXPECT_EQ(cross({tiny, {}}, {{}, Fixed::lowest()}), Fixed::ratio(-1, 2));
  EXPECT_EQ(cross({{}, Fixed{1}}, {Fixed::lowest() + tiny, {}}), Fixed::highest());
  EXPECT_EQ(cross({{}, Fixed::ratio(1, 2)}, {Fixed::lowest(), {}}), Fixed{16'384});
}

TEST(Dice, RollsSplitMix64) {
  Dice dice{0};
  EXPECT_EQ(dice.next(), 0xe220a8397b1dcdafU);
  EXPECT_EQ(dice.next(), 0x6e789e6aa1b965f4U);
}

TEST(Dice, EachSeedAndKeyHasDiceOfItsOwn) {
  std::set<std::uint64_t> rolls;
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    for (std::uint64_t key = 0; key < 50; ++key) {
      Dice dice = Dice{seed}.keyed(key);
      rolls.insert({dice.next(), dice.next()});
    }
  }
  EXPECT_EQ(rolls.size(), 50U * 50 * 2);
}

TEST(Dice, BetweenIsEvenAndIncludesBothEnds) {
  Dice dice{1};
  std::array<int, 6> counts{};
  int ones_in_four = 0;
  for (int roll = 0; roll < 60'000; ++roll) {
    const int face = dice.between(-2, 3) + 2;
    ++counts.at(static_cast<std::size_t>(face));
    ones_in_four += dice.one_in(4) ? 1 : 0;
  }
  for (const int count : counts) EXPECT_NEAR(count, 10'000, 400);
  EXPECT_NEAR(ones_in_four, 15'000, 400);
  EXPECT_EQ(dice.between(INT32_MAX, INT32_MAX), INT32_MAX);
  EXPECT_THROW(dice.between(1, 0), std::invalid_argument);
}

}  // namespace
}  // namespace netcore
