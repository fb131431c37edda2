#include <gtest/gtest.h>

#include "rules/walk.hpp"
#include "state_sync/dead_reckoner.hpp"
#include "state_sync/delta.hpp"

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

  [[nodiscard]] std::unique_ptr<Simulation> world_at(Tick tick, const Record& walker) const {
    auto world = make_rules(walk::Walk{})->make_world(to_bytes(settings));
    world->core().tick = tick;
    RecordSource source{walker};
    world->load_part(id, source);
    return world;
  }

  const EntityId id{PlayerId{2}, 1};
  const walk::Walk::Settings settings{.map = {30, 30}};
  const walk::Walker before{
      .position = {Fixed{15}, Fixed{15}}, .facing = walk::Direction::east, .walking = true, .cooldown = 9};
  DeadReckoner reckoner{*world_at({}, coasted(before, 0))};
  BitWriter bits;
};

TEST_F(WalkersTurn, TakesTwoBytesAndGivesTheExactPositionTicksLater) {
  for (const auto direction : {walk::Direction::none, walk::Direction::south, walk::Direction::north_west}) {
    walk::Walker turned = before;
    steer(turned, direction);
    bits.clear();
    ASSERT_TRUE(reckoner.write_turn(coasted(before, 0), coasted(turned, 1), full_clearance, bits));
    EXPECT_LE(bits.size(), 16U);

    const Record start = coasted(before, 0);
    const Samples samples{start};
    BitReader in = bits.reader();
    Record fields;
    DeltaSource source{samples, full_clearance, in, fields};
    reckoner.read(id, source);
    reckoner.coast(fields, 4, full_clearance);
    EXPECT_EQ(fields, coasted(turned, 4));
  }
}

TEST_F(WalkersTurn, IsNotFoundWhereCoastingDoesNotExplainTheMove) {
  walk::Walker pushed = before;
  steer(pushed, walk::Direction::south);
  pushed.position.x += Fixed{1};
  EXPECT_FALSE(reckoner.write_turn(coasted(before, 0), coasted(pushed, 1), full_clearance, bits));
  EXPECT_FALSE(
      reckoner.write_turn(coasted(before, 0), fields_of(walk::Walk::Entity{walk::Gem{}}), full_clearance, bits));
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
  DeadReckoner reckoner{*make_rules(Fuses{})->make_world({})};
  BitWriter bits;
  EXPECT_FALSE(
      reckoner.write_turn(fields_of(Fuses::Entity{0, 0}), fields_of(Fuses::Entity{1, 5}), full_clearance, bits));
  EXPECT_TRUE(
      reckoner.write_turn(fields_of(Fuses::Entity{0, 6}), fields_of(Fuses::Entity{1, 5}), full_clearance, bits));
}

}  // namespace
}  // namespace capacity_test
