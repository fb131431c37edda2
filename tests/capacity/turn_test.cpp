#include <gtest/gtest.h>

#include "rules/walk.hpp"
#include "state_sync/coaster.hpp"

namespace capacity_test {
namespace {

using namespace netcore;
using namespace netcore::detail;

template <class Entity>
Record fields_of(const Entity& entity) {
  Record fields;
  RecordSink sink{fields};
  saver(entity)(sink);
  return fields;
}

class WalkersTurn : public ::testing::Test {
 protected:
  [[nodiscard]] Record coasted(walk::Walker walker, int ticks) const {
    for (int tick = 0; tick < ticks; ++tick) advance(walker, settings.map);
    return fields_of(walk::Walk::Entity{walker});
  }

  const walk::Walk::Settings settings{.map = {30, 30}};
  const walk::Walker before{
      .position = {Fixed{15}, Fixed{15}}, .facing = walk::Direction::east, .walking = true, .cooldown = 9};
  Coaster coaster{*make_rules(walk::Walk{})->make_world(to_bytes(settings))};
  BitWriter bits;
};

TEST_F(WalkersTurn, TakesTwoBytesAndGivesTheExactPositionTicksLater) {
  for (const auto direction : {walk::Direction::none, walk::Direction::south, walk::Direction::north_west}) {
    walk::Walker turned = before;
    steer(turned, direction);
    bits.clear();
    ASSERT_TRUE(coaster.write_turn(coasted(before, 0), coasted(turned, 1), bits));
    EXPECT_LE(bits.size(), 16U);

    Record fields = coasted(before, 0);
    BitReader in = bits.reader();
    coaster.read_turn(in, fields, 4);
    EXPECT_EQ(fields, coasted(turned, 4));
  }
}

TEST_F(WalkersTurn, IsNotFoundWhereCoastingDoesNotExplainTheMove) {
  walk::Walker pushed = before;
  steer(pushed, walk::Direction::south);
  pushed.position.x += Fixed{1};
  EXPECT_FALSE(coaster.write_turn(coasted(before, 0), coasted(pushed, 1), bits));
  EXPECT_FALSE(coaster.write_turn(coasted(before, 0), fields_of(walk::Walk::Entity{walk::Gem{}}), bits));
}

// A fuse burns only while it is lit, and the rules never leave one lit with nothing to burn.
struct Fuses {
  static constexpr GameId id{"fuses", 1};
  using Entity = std::array<int, 2>;  // lit, and length

  static void step(World<Fuses>& /*world*/, const Frame<Fuses>& /*frame*/) {}
  static void coast(Entity& fuse) {
    if (fuse[0] == 1 && fuse[1]-- == 0) throw std::logic_error{"a lit fuse has no length"};
  }
};

TEST(Turn, ThroughAMixOfFieldsThatTheGameRefusesIsNone) {
  Coaster coaster{*make_rules(Fuses{})->make_world({})};
  BitWriter bits;
  EXPECT_FALSE(coaster.write_turn(fields_of(Fuses::Entity{0, 0}), fields_of(Fuses::Entity{1, 5}), bits));
  EXPECT_TRUE(coaster.write_turn(fields_of(Fuses::Entity{0, 6}), fields_of(Fuses::Entity{1, 5}), bits));
}

}  // namespace
}  // namespace capacity_test
