#include "world/diff.hpp"

#include <gmock/gmock.h>

#include <array>
#include <bit>
#include <functional>

#include "netcore/fixed.hpp"
#include "netcore/rules.hpp"
#include "netcore/text.hpp"
#include "wire/field_list.hpp"

namespace {

using namespace netcore;
using namespace netcore::detail;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

struct Item {
  int count = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("count", count));
  }
};

struct Thing {
  int unnamed = 0;
  Vec2 position;
  float angle = 0;
  double mass = 0;
  bool alive = true;
  std::uint64_t big = 0;
  std::string label;
  std::vector<Item> items{{}, {}};
  std::array<Item, 2> slots{};
  std::array<int, 2> pair{};
  std::optional<int> target;
  std::array<std::uint8_t, 64> memory{};

  template <class Archive>
  void serialize(Archive& archive) {
    RawBytes raw = raw_bytes(memory);
    archive(unnamed, field("position", position), field("angle", angle), field("mass", mass), field("alive", alive),
            field("big", big), field("label", label), field("items", items), field("slots", slots), field("pair", pair),
            field("target", target), field("memory", raw));
  }
};

struct Things {
  static constexpr GameId id{"things", 1};
  using Entity = Thing;
  using Shared = Item;

  static void step(World<Things>& world, const Frame<Things>& frame) {
    for (const auto& join : frame.joins()) world.spawn(join.player, {});
  }
};

class Diff : public ::testing::Test {
 protected:
  Diff() {
    ours->step({.joins = {{{3}, "ada"}}}, Certainty::confirmed);
    theirs = ours->clone();
  }

  static World<Things>& typed(const Simulation& world) { return const_cast<World<Things>&>(*world_in<Things>(&world)); }
  static Thing& thing(const Simulation& world) { return *typed(world).find({{3}, 1}); }

  [[nodiscard]] std::vector<std::string> lines() const {
    std::vector<std::string> result;
    for (const Difference& difference : diff_worlds(*ours, *theirs)) result.push_back(to_string(difference));
    return result;
  }

  std::vector<std::string> after(const std::function<void(Thing&)>& change) {
    ours->assign(*theirs);
    change(thing(*ours));
    return lines();
  }

  std::unique_ptr<Simulation> ours = make_rules(Things{})->make_world({});
  std::unique_ptr<Simulation> theirs;
};

TEST_F(Diff, EqualWorldsHaveNone) { EXPECT_THAT(lines(), IsEmpty()); }

TEST_F(Diff, ShowsNumbersAsTheGameMeansThem) {
  EXPECT_THAT(after([](Thing& it) { it.position.x = Fixed::ratio(21, 2); }),
              ElementsAre("entity 3.1 position.x: 10.5 against 0"));
  EXPECT_THAT(after([](Thing& it) { it.position.y = Fixed::ratio(-1, 65536); }),
              ElementsAre("entity 3.1 position.y: -0.00002 against 0"));
  EXPECT_THAT(after([](Thing& it) { it.angle = 0.1F; }), ElementsAre("entity 3.1 angle: 0.1 against 0"));
  EXPECT_THAT(after([](Thing& it) { it.mass = -0.0; }), ElementsAre("entity 3.1 mass: -0 against 0"));
  EXPECT_THAT(after([](Thing& it) { it.angle = std::bit_cast<float>(0x7fc00001); }),
              ElementsAre("entity 3.1 angle: nan(0x7fc00001) against 0"));
  EXPECT_THAT(after([](Thing& it) { it.alive = false; }), ElementsAre("entity 3.1 alive: false against true"));
  EXPECT_THAT(after([](Thing& it) { it.big = UINT64_MAX; }),
              ElementsAre("entity 3.1 big: 18446744073709551615 against 0"));
}

TEST_F(Diff, NamesFieldsInsideContainers) {
  EXPECT_THAT(after([](Thing& it) { it.unnamed = -4; }), ElementsAre("entity 3.1 #0: -4 against 0"));
  EXPECT_THAT(after([](Thing& it) { it.items[1].count = 7; }), ElementsAre("entity 3.1 items[1].count: 7 against 0"));
  EXPECT_THAT(after([](Thing& it) { it.slots[1].count = 7; }), ElementsAre("entity 3.1 slots.count#1: 7 against 0"));
  EXPECT_THAT(after([](Thing& it) { it.pair[1] = 7; }), ElementsAre("entity 3.1 pair.#1: 7 against 0"));
}

TEST_F(Diff, AContainerOfAnotherSizeDoesNotShiftTheFieldsAfterIt) {
  EXPECT_THAT(after([](Thing& it) { it.items.pop_back(); }),
              ElementsAre("entity 3.1 items.size: 1 against 2", "entity 3.1 items[1].count: absent against 0"));
  EXPECT_THAT(after([](Thing& it) { it.target = 5; }),
              ElementsAre("entity 3.1 target.present: true against false", "entity 3.1 target: 5 against absent"));
}

TEST_F(Diff, ShowsTextAsTextThatCannotActOnATerminal) {
  EXPECT_THAT(after([](Thing& it) { it.label = "Zoë"; }), ElementsAre(R"(entity 3.1 label: "Zoë" against "")"));
  EXPECT_EQ(in_quotes("a\n\x1b[2J\"\\\xc2\x9b"), R"("a\x0a\x1b[2J\"\\\xc2\x9b")");
}

TEST_F(Diff, ShowsLongTextWhereItDiffers) {
  thing(*theirs).label = std::string(5000, 'a');
  const auto found = after([](Thing& it) { it.label[3000] = 'B'; });
  ASSERT_THAT(found, ElementsAre(HasSubstr("aaBaa")));
  EXPECT_LT(found[0].size(), 200U);
}

TEST_F(Diff, ShowsRawBytesByOffset) {
  EXPECT_THAT(
      after([](Thing& it) { it.memory[16] = it.memory[17] = it.memory[63] = 0xab; }),
      ElementsAre("entity 3.1 memory at byte 16: ab ab against 00 00", "entity 3.1 memory at byte 63: ab against 00"));
}

TEST_F(Diff, CoversTheCoreTheRosterAndPartsThatOneSideLacks) {
  ours->step({.joins = {{{4}, "bo"}}, .connections = {{{3}, false}}}, Certainty::confirmed);
  typed(*theirs).shared.count = 1;
  theirs->core().referee_seed = 9;
  EXPECT_THAT(lines(), ElementsAre("world tick: 2 against 1", "world referee_seed: 0 against 9",
                                   "world last_player: 4 against 3", "world player 3.connected: false against true",
                                   R"(world player 4.name: "bo" against absent)",
                                   "world player 4.connected: true against absent", "shared count: 0 against 1",
                                   "seat 4: present against absent", "entity 4.1: present against absent"));
}

TEST_F(Diff, StopsAtItsLimit) {
  EXPECT_EQ(after([](Thing& it) { it.items.resize(1000); }).size(), max_differences);
}

}  // namespace
