#include <cmath>
#include <set>

#include <gtest/gtest.h>

#include "netcore/room.hpp"
#include "rules/chaser.hpp"
#include "table.hpp"

namespace walk {
namespace {

using namespace std::chrono_literals;

bool overlaps_wall(const Map& map, Vec2 centre) {
  const Fixed far = walker_radius - Fixed::from_raw(1);
  for (const Fixed x : {-walker_radius, far}) {
    for (const Fixed y : {-walker_radius, far}) {
      if (map.is_wall(tile_at(centre + Vec2{x, y}))) return true;
    }
  }
  return false;
}

TEST(Walking, IsFiveTilesASecondInEveryDirectionAtEveryTickRate) {
  for (int rate = netcore::min_tick_rate; rate <= netcore::max_tick_rate; ++rate) {
    for (const Tile way : {Tile{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}) {
      Table table{open_field(20), rate};
      table.walker(ann).position = at(10, 10);
      table.hold(ann, {direction_of(way.x, way.y)});
      table.run(rate);

      const double share = 5 / std::hypot(way.x, way.y);
      const double rounding = 2.0 * rate / Fixed::scale;  // Each tick's stride is rounded twice.
      ASSERT_NEAR(table.walker(ann).position.x.to_double(), 10 + way.x * share, rounding) << rate;
      ASSERT_NEAR(table.walker(ann).position.y.to_double(), 10 + way.y * share, rounding) << rate;
    }
  }
}

TEST(Walking, SlidesAlongAWallAndKeepsItsFacingWhenItStops) {
  Table table{open_field(20)};
  table.walker(ann).position = at(5, 0.5);
  table.hold(ann, {Direction::north_east});
  table.run(20);
  table.hold(ann, {});
  table.run(5);

  EXPECT_EQ(table.walker(ann).position.y, walker_radius);
  EXPECT_NEAR(table.walker(ann).position.x.to_double(), 5 + 5 / std::sqrt(2), 0.002);
  EXPECT_EQ(table.walker(ann).facing, Direction::north_east);
  EXPECT_FALSE(table.walker(ann).walking);
}

TEST(Walking, SlipsIntoAGapOneTileWideAtEveryTickRate) {
  for (int rate = netcore::min_tick_rate; rate <= netcore::max_tick_rate; ++rate) {
    Table table{{.map = parse_map(".......\n###.###\n.......\n")}, rate};
    table.walker(ann).position = at(0.5, 0.5);
    table.hold(ann, {Direction::south_east});
    table.run(2 * rate);
    ASSERT_GT(table.walker(ann).position.y, Fixed{2}) << rate;
  }
}

TEST(Walking, NobodyEverEntersAWall) {
  for (const BuiltInMap& built_in : built_in_maps()) {
    const Map map = parse_map(built_in.text);
    Table table{{.map = map}, 10, 16};
    for (int tick = 0; tick < 500; ++tick) {
      table.let_bots_choose();
      table.run();
      for (const auto& [id, entity] : table.world().entities()) ASSERT_FALSE(overlaps_wall(map, position_of(entity)));
    }
  }
}

TEST(Dash, CoversThreeTilesOnceAtEveryTickRate) {
  for (int rate = netcore::min_tick_rate; rate <= netcore::max_tick_rate; ++rate) {
    Table table{open_field(20), rate};
    table.walker(ann).position = at(10, 10);
    table.hold(ann, dashing(Direction::none));
    table.run(3 * rate);

    ASSERT_NEAR(table.walker(ann).position.y.to_double(), 13, 0.001) << rate;
    ASSERT_EQ(table.fired<event::Dashed>().size(), 1U);
  }
}

TEST(Dash, HoldsItsCourseAndStopsAtAThinWall) {
  Table table{{.map = parse_map("..#...\n......\n")}, 10};
  table.walker(ann).position = at(1.65, 0.5);
  table.hold(ann, dashing(Direction::east));
  table.run();
  table.hold(ann, dashing(Direction::south));
  table.run();
  EXPECT_EQ(table.walker(ann).position, (Vec2{Fixed{2} - walker_radius, Fixed::ratio(1, 2)}));
}

TEST(Dash, CoolsDownForASecondAndAHalf) {
  Table table{open_field(20)};
  table.hold(ann, dashing(Direction::none, 1));
  table.run(29);
  table.hold(ann, dashing(Direction::none, 2));
  table.run();
  EXPECT_EQ(table.fired<event::Dashed>().size(), 1U);

  table.hold(ann, dashing(Direction::none, 3));
  table.run();
  EXPECT_EQ(table.fired<event::Dashed>().size(), 2U);
}

TEST(Coast, IsExactUntilAPlayerTurnsDashesBumpsOrScores) {
  for (const int rate : {10, 20, 47, 60}) {
    Table table{{}, rate, 8};
    int exact = 0;
    for (int tick = 0; tick < 20 * rate; ++tick) {
      const auto coasted = table.simulation().clone();
      coasted->coast(1);
      table.let_bots_choose();
      const std::size_t bumps = table.fired<event::Bumped>().size();
      table.run();
      const bool bumped = table.fired<event::Bumped>().size() > bumps;

      for (const netcore::Player& player : table.world().players()) {
        const Walker& guess = *find_walker(*detail::world_in<Walk>(coasted.get()), player.id);
        const Walker& truth = table.walker(player.id);
        const bool acted = truth.facing != guess.facing || truth.walking != guess.walking ||
                           truth.cooldown == truth.cooldown_ticks() - 1 || truth.score != guess.score;
        ASSERT_TRUE(acted || bumped || truth == guess);
        exact += truth == guess ? 1 : 0;
      }
    }
    EXPECT_GT(exact, 8 * 20 * (rate - 2.5)) << "a bot makes news about twice a second";
  }
}

TEST(Step, GivesMyWalkerTheSameResultWithOnlyWhatIsNear) {
  Table table{{}, 20, 8};
  for (int tick = 0; tick < 2000; ++tick) {
    const auto part = table.simulation().clone();
    for (const auto& [id, entity] : table.world().entities()) {
      if (!within(position_of(entity), table.walker(bob).position, Fixed{4})) part->erase_part(id);
    }
    table.let_bots_choose();
    part->step(table.next, detail::Certainty::predicted);
    table.run();
    ASSERT_EQ(*find_walker(*detail::world_in<Walk>(part.get()), bob), table.walker(bob)) << tick;
  }
  EXPECT_GT(table.walker(bob).score, 0U);
}

TEST(Input, FitsEightBitsAndOnlyNineDirectionsAreValid) {
  EXPECT_EQ(detail::pack_bits(detail::saver(Walk::Input{Direction::illegal})).bits, 8U);
  for (int move = 0; move <= 15; ++move) EXPECT_EQ(Walk::valid({static_cast<Direction>(move)}), move <= 8);
}

TEST(Gems, ArePickedUpInPredictionByOneWalkerOnly) {
  Table table{open_field(40), 20, 2};
  table.leave_one_gem({12, 12});  // in the corner of a plot, and reached from another
  for (const PlayerId player : {ann, bob}) {
    table.walker(player).position = at(11.8, 11.8);
    table.hold(player, {Direction::south_east});
  }
  table.run(1, detail::Certainty::predicted);

  EXPECT_EQ(table.walker(ann).score, 1U);
  EXPECT_EQ(table.walker(bob).score, 0U);
  EXPECT_TRUE(table.gems().empty());
  ASSERT_EQ(table.fired<event::PickedUp>().size(), 1U);
  EXPECT_EQ(table.fired<event::PickedUp>()[0].tile, (Tile{12, 12}));
}

TEST(Gems, AreNotJumpedOverByADash) {
  Table table{open_field(40), 10};
  table.leave_one_gem({11, 20});
  table.walker(ann).position = at(10.75, 20.9);
  table.hold(ann, dashing(Direction::east));
  table.run();
  EXPECT_EQ(table.walker(ann).score, 1U);
}

TEST(Gems, GrowInProportionToTheMapAndNeverCrowdTheView) {
  Table table{open_field(120), 20, 0};
  table.leave_one_gem({0, 0});
  table.run(20 * 40);
  const std::vector<Tile> gems = table.gems();
  EXPECT_EQ(gems.size(), 100U);

  for (int y = 0; y < 120; y += 3) {
    for (int x = 0; x < 120; x += 3) {
      const auto in_sight = [&](Tile gem) { return within(centre_of(gem), centre_of({x, y}), Fixed{12}); };
      ASSERT_LE(std::ranges::count_if(gems, in_sight), 8);
    }
  }
}

TEST(Gems, FillTheLargestMap) { EXPECT_GT((Table{open_field(max_map_side)}.gems().size()), 1700U); }

TEST(Joining, SpreadsWalkersOverOpenFloor) {
  Table table{{}, 20, 100};
  const Map& map = table.world().settings().map;
  EXPECT_GE(map.width(), 6 * table.world().settings().sight);

  std::set<std::pair<int, int>> regions;
  for (const netcore::Player& player : table.world().players()) {
    const Tile start = tile_at(table.walker(player.id).position);
    regions.emplace(start.x * 3 / map.width(), start.y * 3 / map.height());
    for (int cell = 0; cell < 25; ++cell) ASSERT_FALSE(map.is_wall({start.x - 2 + cell % 5, start.y - 2 + cell / 5}));
  }
  EXPECT_EQ(regions.size(), 9U);
}

TEST(Joining, FindsTheOnlyFloorOfACrampedMap) {
  Map map{100, 100};
  for (int tile = 0; tile < 100 * 100 - 1; ++tile) map.add_wall({tile % 100, tile / 100});
  EXPECT_EQ(Table{{.map = map}}.walker(ann).position, centre_of({99, 99}));
}

TEST(Leaving, TakesTheWalkerAndItsLeadAtOnce) {
  Table table{open_field(40), 20, 2};
  table.walker(ann).score = 5;
  table.run(20);
  ASSERT_EQ(table.world().shared.leaders[0].player, ann);

  table.next.joins.push_back({PlayerId{3}, "passer-by"});
  table.next.leaves = {ann, PlayerId{3}};
  table.run();
  EXPECT_EQ(find_walker(table.world(), ann), nullptr);
  EXPECT_EQ(find_walker(table.world(), PlayerId{3}), nullptr);
  EXPECT_NE(table.world().shared.leaders[0].player, ann);
}

TEST(Rounds, InAClassicRoomNameTheLeadersThenRestartWithoutMovingAnyone) {
  Table table{{.map = Map{100, 100}, .round_seconds = 2, .classic = true}, 20, 5};
  std::uint32_t player = 0;
  for (const std::uint32_t score : {20U, 70U, 10U, 70U, 90U}) table.walker(PlayerId{++player}).score = score;
  const Vec2 before = table.walker(bob).position;

  table.run(39);
  EXPECT_EQ(table.world().shared.leaders, (std::array<Standing, 3>{{{PlayerId{5}, 90}, {bob, 70}, {PlayerId{4}, 70}}}));
  EXPECT_TRUE(table.fired<event::RoundEnded>().empty());

  table.run();
  ASSERT_EQ(table.fired<event::RoundEnded>().size(), 1U);
  EXPECT_EQ(table.fired<event::RoundEnded>()[0].winner, (Standing{PlayerId{5}, 90}));
  EXPECT_EQ(table.world().shared, (Walk::Shared{.round = 2, .round_end = {81}}));
  EXPECT_EQ(table.walker(bob).score, 0U);
  EXPECT_EQ(table.walker(bob).position, before);
}

TEST(Rounds, SharedChangesAtMostOnceASecondInABusyRoom) {
  Table table{open_field(40), 20, 100};
  int changes = 0;
  for (int tick = 0; tick < 200; ++tick) {
    const Walk::Shared before = table.world().shared;
    table.let_bots_choose();
    table.run();
    changes += table.world().shared == before ? 0 : 1;
  }
  EXPECT_GT(changes, 0);
  EXPECT_LE(changes, 10);
}

TEST(Chat, IsHeardOnceConfirmedAndOnlyIfItIsText) {
  Table table{open_field(10)};
  table.say(ann, "guess");
  table.run(1, detail::Certainty::predicted);
  table.say(ann, "\x1b[2J");
  table.say(ann, "你好 %s");
  table.run();

  const auto said = table.fired<event::Said>();
  ASSERT_EQ(said.size(), 1U);
  EXPECT_EQ(said[0].player, ann);
  EXPECT_EQ(said[0].text, "你好 %s");
}

TEST(Chat, AllowsOnlyOneShortLineOfUtf8) {
  Table table{open_field(10)};
  const auto allows = [&](const std::string& text) { return Walk::allows(table.world(), ann, {text}); };
  for (const char* text : {"a##b", "é", "玩家一", "🙂", "\xf4\x8f\xbf\xbf"}) EXPECT_TRUE(allows(text)) << text;
  for (const char* text : {"", "a\nb", "\x7f", "\xc2\x9b", "\xe2\x80\xa8", "\x80", "\xe7\x8e", "\xe7\x8e!", "\xc0\xaf",
                           "\xe0\x80\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xff"}) {
    EXPECT_FALSE(allows(text)) << testing::PrintToString(text);
  }
  EXPECT_FALSE(allows({'a', '\0'}));
  EXPECT_TRUE(allows(std::string(max_chat_bytes, 'a')));
  EXPECT_FALSE(allows(std::string(max_chat_bytes + 1, 'a')));
}

TEST(Presence, OnlyWalkersSee) {
  const Walk::Settings settings{.sight = 7};
  EXPECT_EQ(Walk::presence(Walker{}, settings).sight, 7);
  EXPECT_EQ(Walk::presence(Gem{{3, 4}}, settings).sight, 0);
  EXPECT_EQ(Walk::presence(Gem{{3, 4}}, settings).y, 4.5);
}

TEST(Bot, PicksTwiceASecondAndDashesEveryThree) {
  Bot bot{1};
  Walk::Input last;
  int turns = 0;
  int dashes = 0;
  std::set<Direction> seen;
  for (auto elapsed = 0ms; elapsed < 900s; elapsed += 50ms) {
    const Walk::Input input = bot.input_at(elapsed);
    turns += input.move == last.move ? 0 : 1;
    dashes += input.dash.since(last.dash);
    seen.insert(input.move);
    last = input;
  }
  EXPECT_NEAR(turns, 1600, 80) << "one pick in nine changes nothing";
  EXPECT_NEAR(dashes, 300, 15);
  EXPECT_EQ(seen.size(), 9U);
}

TEST(Chaser, CollectsSeveralTimesWhatABotDoes) {
  Table table{{.round_seconds = 600}, 20, 2};
  Chaser chaser{1};
  Bot bot{1};
  for (auto elapsed = 0ms; elapsed < 300s; elapsed += 50ms) {
    table.hold(ann, chaser.input_at(elapsed, &table.world(), ann));
    table.hold(bob, bot.input_at(elapsed));
    table.run();
  }
  EXPECT_GT(find_walker(table.world(), ann)->score, 3 * find_walker(table.world(), bob)->score);
}

TEST(Bot, FollowsItsSeedHoweverOftenItIsAsked) {
  Bot often{5};
  Bot seldom{5};
  Bot other{6};
  int differences = 0;
  for (netcore::Tick tick; tick.value <= 600; tick = tick + 1) {
    const Walk::Input input = often.input_at(tick, 60);
    differences += other.input_at(tick, 60) == input ? 0 : 1;
    if (tick.value % 120 != 0) continue;
    ASSERT_EQ(seldom.input_at(std::chrono::seconds{tick.value / 60}), input);
  }
  EXPECT_GT(differences, 300);
}

}  // namespace
}  // namespace walk
