#include "netcore/testing/sync_test.hpp"

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "rules/walk.hpp"

namespace {

using namespace netcore;
using netcore::testing::sync_test;
using netcore::testing::SyncReport;
using ::testing::AllOf;
using ::testing::HasSubstr;
using Kind = netcore::testing::SyncFinding::Kind;

// Runners on a line, each with one bug to choose from. Every bug lies still until `Race::from`.
struct Race {
  static constexpr GameId id{"race", 1};
  static constexpr Tick from{40};

  enum class Bug {
    none,
    unsaved_field,
    static_counter,
    rare_static_counter,
    hashed_addresses,
    sorted_addresses,
    cache_outside,
    static_in_event,
    reads_everyone
  };

  struct Input {
    int pace = 0;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(field("pace", pace, 0, 3));
    }
  };

  struct Entity {
    int place = 0;
    int bib = 0;
    int fatigue = 0;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(field("place", place), field("bib", bib));
    }
  };

  using Event = int;

  Bug bug = Bug::none;

  static Presence presence(const Entity& runner) { return {.x = static_cast<double>(runner.place), .sight = 100}; }

  void step(World<Race>& world, const Frame<Race>& frame) const {
    for (const auto& join : frame.joins()) world.spawn(join.player, {static_cast<int>(join.player.value) * 1000});
    for (const PlayerId player : frame.leaves()) world.despawn_all(player);
    for (auto& [key, runner] : world.entities()) runner.place += frame.input(key.spawner).pace;
    if (world.tick() >= from && !world.entities().empty()) misbehave(world, world.entities().front().value);
  }

  void misbehave(World<Race>& world, Entity& first) const {
    static int counter = 0;
    static Tick newest;
    switch (bug) {
      case Bug::none: break;
      case Bug::unsaved_field: first.place -= ++first.fatigue / 10; break;
      case Bug::static_counter: first.place += ++counter; break;
      case Bug::rare_static_counter: first.place += ++counter % 97 == 0 ? 1 : 0; break;
      case Bug::hashed_addresses: number_by_hash(world); break;
      case Bug::sorted_addresses: number_by_address(world); break;
      case Bug::cache_outside: first.place += static_cast<int>((newest = std::max(newest, world.tick())).value); break;
      case Bug::static_in_event: world.emit(++counter); break;
      case Bug::reads_everyone: first.bib = static_cast<int>(world.entities().size()); break;
    }
  }

  // As a loop over an open-addressed table of pointers would.
  static void number_by_hash(World<Race>& world) {
    std::map<std::uint64_t, Entity*> runners;
    for (auto& row : world.entities()) runners[Dice{reinterpret_cast<std::uintptr_t>(&row.value)}.next()] = &row.value;
    int bib = 0;
    for (const auto& [hash, runner] : runners) runner->bib = ++bib;
  }

  static void number_by_address(World<Race>& world) {
    std::set<std::unique_ptr<Entity*>> entries;
    for (auto& row : world.entities()) entries.insert(std::make_unique<Entity*>(&row.value));
    int bib = 0;
    for (const auto& entry : entries) (*entry)->bib = ++bib;
  }
};

void pick_pace(Dice& dice, Race::Input& input) { input.pace = dice.between(0, 3); }

SyncReport race_with(Race::Bug bug) { return sync_test(Race{bug}, {.input = pick_pace, .match = {.ticks = 200}}); }

TEST(SyncTest, PassesACorrectGame) {
  const SyncReport report = race_with(Race::Bug::none);
  EXPECT_TRUE(report.passed()) << report;
  EXPECT_EQ(report.ticks, 200);
  EXPECT_EQ(report.partial_world_warnings, 0);
}

TEST(SyncTest, CatchesAnUnserializedFieldOnTheTickThatItMatters) {
  const SyncReport report = race_with(Race::Bug::unsaved_field);
  EXPECT_EQ(report.failure.value().kind, Kind::not_saved);
  EXPECT_THAT(to_string(report), AllOf(HasSubstr("at tick 49"), HasSubstr("serialize"), HasSubstr("entity 1.1 place")));
}

TEST(SyncTest, CatchesAStaticCounter) {
  const auto failure = race_with(Race::Bug::static_counter).failure.value();
  EXPECT_EQ(failure.kind, Kind::not_repeatable);
  EXPECT_EQ(failure.tick, Race::from);
  EXPECT_NE(race_with(Race::Bug::rare_static_counter).failure.value().kind, Kind::not_saved);
}

TEST(SyncTest, CatchesAnOrderThatDependsOnHashedAddresses) {
  const auto failure = race_with(Race::Bug::hashed_addresses).failure.value();
  EXPECT_EQ(failure.differences.at(0).field, "bib");
}

TEST(SyncTest, CatchesAnOrderThatDependsOnTheAllocator) {
  const auto new_address = [] {
    const auto block = std::make_unique<void*>();
    const volatile auto address = reinterpret_cast<std::uintptr_t>(block.get());
    return address;
  };
  const volatile std::uintptr_t first = new_address();
  if (first != new_address()) GTEST_SKIP() << "this allocator holds freed memory back, so addresses only rise";
  const auto failure = race_with(Race::Bug::sorted_addresses).failure.value();
  EXPECT_EQ(failure.kind, Kind::not_repeatable);
  EXPECT_EQ(failure.differences.at(0).field, "bib");
}

TEST(SyncTest, CatchesWhatOnlyARollbackShows) {
  EXPECT_EQ(race_with(Race::Bug::cache_outside).failure.value().kind, Kind::not_rolled_back);
}

TEST(SyncTest, CatchesEventsThatDiffer) {
  EXPECT_EQ(race_with(Race::Bug::static_in_event).failure.value().differences.at(0).field, "events[0]");
}

TEST(SyncTest, CountsWhatAPartialWorldGetsWrongAndStillPasses) {
  const SyncReport report = race_with(Race::Bug::reads_everyone);
  EXPECT_TRUE(report.passed()) << report;
  EXPECT_GT(report.partial_world_warnings, 150);
  EXPECT_EQ(report.first_warning.value().tick, Race::from);
  EXPECT_THAT(to_string(report), HasSubstr("entity 1.1 bib: 4 against 1"));
}

TEST(SyncTest, RefusesOptionsThatWouldTestNothing) {
  EXPECT_THROW(sync_test(Race{}, {}), std::invalid_argument);
  EXPECT_THROW(sync_test(Race{}, {.input = pick_pace, .match = {.players = 0}}), std::invalid_argument);
  EXPECT_THROW(sync_test(Race{}, {.input = pick_pace, .match = {.ticks = 0}}), std::invalid_argument);
  EXPECT_THROW(sync_test(Race{}, {.input = pick_pace, .match = {.rollback = 0}}), std::invalid_argument);
}

TEST(SyncTest, PassesWalk) {
  using walk::Walk;
  const auto press_keys = [](Dice& dice, Walk::Input& input) {
    if (dice.one_in(10)) input.move = static_cast<walk::Direction>(dice.between(0, 8));
    if (dice.one_in(30)) input.dash.press();
  };
  const auto chat = [](Dice& dice, const walk::World& /*world*/, PlayerId /*player*/) -> std::optional<Walk::Command> {
    if (!dice.one_in(50)) return std::nullopt;
    return Walk::Command{dice.one_in(2) ? "hello" : ""};
  };
  const SyncReport report = sync_test(
      Walk{}, {.input = press_keys, .command = chat, .settings = {.round_seconds = 10}, .match = {.ticks = 500}});
  EXPECT_TRUE(report.passed()) << report;
  EXPECT_EQ(report.partial_world_warnings, 0) << report;
}

}  // namespace
