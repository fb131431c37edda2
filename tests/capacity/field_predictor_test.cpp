#include "state_sync/field_predictor.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "netcore/dice.hpp"
#include "netcore/serialize.hpp"

namespace capacity_test {
namespace {

using namespace netcore;
using namespace netcore::detail;

// The mean length of a motion's code, from samples of these ages. Each value must come back as it was.
template <class Motion>
double bits_for(const FieldType& type, const std::vector<std::int64_t>& ages, Motion value_at) {
  constexpr std::int64_t ticks = 400;
  const FieldPredictor predictor{ages};
  BitWriter out;
  for (std::int64_t tick = 200; tick < 200 + ticks; ++tick) {
    FieldPredictor::Values samples{};
    std::ranges::transform(ages, samples.begin(), [&](std::int64_t age) { return value_at(tick - age); });
    const std::size_t begin = out.size();
    predictor.write(out, type, samples, value_at(tick));
    BitReader in = out.reader(begin, out.size());
    EXPECT_EQ(predictor.read(in, type, samples), value_at(tick));
    EXPECT_EQ(in.left(), 0U);
  }
  return static_cast<double>(out.size()) / ticks;
}

const std::vector<std::int64_t> even_ages{1, 2, 3, 4, 5, 6};

TEST(FieldPredictor, NeedsABitOrTwoForAPolynomialHoweverItsSamplesAreSpaced) {
  for (const auto& ages : {even_ages, {3, 4, 7, 8, 10, 15}}) {
    EXPECT_LT(bits_for({}, ages, [](std::int64_t t) { return 1'000'000'007 - 311 * t; }), 2);
    EXPECT_LT(bits_for({}, ages, [](std::int64_t t) { return 9 * t * t - 5000 * t; }), 3);
  }
}

TEST(FieldPredictor, TakesAnAngleTheShortWayRound) {
  EXPECT_LT(bits_for({FieldKind::angle, 0, 1023}, even_ages, [](std::int64_t t) { return t * 300 % 1024; }), 2);
}

TEST(FieldPredictor, FollowsAFloatThroughZeroAndItsExponents) {
  const auto swing = [](std::int64_t t) { return 50 * std::sin(static_cast<double>(t) / 25); };
  const auto as_float = [&](std::int64_t t) -> std::int64_t {
    return std::bit_cast<std::uint32_t>(static_cast<float>(swing(t)));
  };
  EXPECT_LT(bits_for(float_type, even_ages, as_float), 9);
  EXPECT_LT(bits_for(double_type, even_ages, [&](std::int64_t t) { return std::bit_cast<std::int64_t>(swing(t)); }),
            38);
}

TEST(FieldPredictor, IsExactForAnyBitsAtAnyAges) {
  constexpr std::array<std::uint64_t, 6> edges{0, 1, 1ULL << 63U, ~0ULL, ~0ULL >> 1U, 0x7ff8000000000000};
  const auto wild = [&](std::int64_t t) {
    Dice dice{static_cast<std::uint64_t>(t)};
    return static_cast<std::int64_t>(dice.one_in(2) ? edges.at(dice.next() % edges.size())
                                                    : dice.next() >> dice.next() % 64);
  };
  for (const auto& ages : {even_ages, {1, 127}, {122, 123, 124, 125, 126, 127}, {1, 2, 126, 127}}) {
    for (const FieldType& type : {FieldType{}, double_type}) EXPECT_LT(bits_for(type, ages, wild), 80);
    const auto in_32_bits = [&](std::int64_t t) {
      return static_cast<std::int64_t>(static_cast<std::uint64_t>(wild(t)) >> 32U);
    };
    EXPECT_LT(bits_for(float_type, ages, in_32_bits), 48);
  }
}

}  // namespace
}  // namespace capacity_test
