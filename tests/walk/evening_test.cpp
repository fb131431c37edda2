#include <gtest/gtest.h>

#include "netcore/testing/match.hpp"
#include "table.hpp"

namespace walk {
namespace {

using namespace std::chrono_literals;

void play_round(Table& table, std::uint32_t anns_gems, std::uint32_t bobs_gems) {
  table.give(host, order::Start{});
  table.run(20);
  table.walker(ann).score = anns_gems;
  table.walker(bob).score = bobs_gems;
  table.run();
}

const Walk::Settings hosted{.map = Map{100, 100}, .round_seconds = 1, .waiting_room = true};

TEST(Evening, ARoundEndsOnItsResultsAndTheNextFollowsByItself) {
  Table table{{.map = Map{100, 100}, .round_seconds = 1}, 20, 2};
  table.run(19);
  table.walker(bob).score = 4;
  table.run();
  EXPECT_EQ(table.evening().results, (std::vector<Standing>{{bob, 4}}));
  EXPECT_TRUE(table.gems().empty());

  table.run(20 * results_seconds - 1);
  EXPECT_TRUE(is_between_rounds(table.world()));
  table.run();
  EXPECT_EQ(table.world().shared.round, 2U);
  EXPECT_EQ(table.walker(bob).score, 0U);
  EXPECT_EQ(table.evening().wins_of(bob), 1U);
  EXPECT_FALSE(table.gems().empty());
}

TEST(Evening, WinsAddUpATieCountsForBothAndNoGemsForNobody) {
  Table table{hosted, 20, 2};
  play_round(table, 1, 2);
  play_round(table, 3, 3);
  play_round(table, 0, 0);
  EXPECT_EQ(table.evening().wins, (std::vector<Standing>{{bob, 2}, {ann, 1}}));

  table.next.leaves = {bob};
  table.run();
  EXPECT_EQ(table.evening().wins, (std::vector<Standing>{{ann, 1}}));
}

TEST(Evening, AWinnerWhoLeavesPassesTheRoundToNobody) {
  Table table{hosted, 20, 2};
  play_round(table, 1, 2);
  table.next.leaves = {bob};
  table.run();
  EXPECT_EQ(table.evening().results.front(), (Standing{bob, 2}));
}

TEST(Evening, TheSmallestMapSoonHasAGem) {
  Table table{{.map = Map{4, 4}}, 20, 0};
  table.run(20 * 3);
  EXPECT_EQ(table.gems().size(), 1U);
}

TEST(Evening, AWaitingRoomWaitsForItsHostAlone) {
  Table table{hosted, 20, 2};
  for (const Order& order : {Order{order::Start{}}, {order::NextRound{Map{5, 5}}}, {order::MarkBot{bob}}}) {
    EXPECT_FALSE(Walk::allows(table.world(), ann, {.order = order}));
    table.give(ann, order);  // as a relay would let it through
  }
  for (const PlayerId player : {ann, bob, ann}) table.give(player, order::Ready{});
  table.give(bob, order::Ready{false});
  table.run(20 * 60);
  EXPECT_EQ(table.evening(), (Evening{.ready = {ann}}));
  EXPECT_EQ(table.world().shared.round, 0U);

  table.give(host, order::Start{});
  table.run();
  EXPECT_EQ(table.world().shared.round, 1U);
  EXPECT_TRUE(table.evening().ready.empty());
}

TEST(Evening, TheMapAndTheLengthChangeOnlyOnceTheRoundIsOver) {
  Table table{hosted, 20, 2};
  table.give(host, order::Start{});
  table.give(host, order::NextRound{.seconds = 1});
  table.run();
  table.give(host, order::NextRound{Map{6, 6}, 5});
  table.run(19);
  EXPECT_EQ(map_of(table.world()).width(), 100);

  table.run();
  table.next.joins.push_back({PlayerId{3}, "in the tick of the change"});
  table.give(host, order::Start{});
  table.run();
  EXPECT_EQ(map_of(table.world()).width(), 6);
  EXPECT_EQ(table.world().shared.round_end - table.world().tick(), 100);
  for (const auto& [id, entity] : table.world().entities()) {
    EXPECT_FALSE(map_of(table.world()).is_wall(tile_at(position_of(entity))));
  }
}

TEST(Evening, AMapWithNoRoomToSpawnIsNamed) {
  EXPECT_THROW(check_room_to_spawn(Map{3, 5}), MapError);
  EXPECT_NO_THROW(check_room_to_spawn(Map{16, 1}));
}

TEST(Evening, TheLargestMapThatCanBeSentReachesBothFeedsOverABadLink) {
  netcore::testing::Match<Walk> match{{.players = 3,
                                       .mode = netcore::Mode::both,
                                       .link = netcore::LinkConditions::even(150ms, 0.05),
                                       .lobby = {.rooms = {.modes = netcore::Mode::both}}},
                                      hosted};
  Bot bot{1};
  match.drive([&](std::size_t, netcore::Client<Walk>& client) { client.set_input(bot.input_at(match.elapsed())); });
  match.run(2s);

  Map pillars{255, 255};
  for (int tile = 0; tile < 128 * 128; ++tile) pillars.add_wall({tile % 128 * 2, tile / 128 * 2});
  match.room().submit({.order = order::NextRound{pillars, 60}});
  match.room().submit({.order = order::Start{}});
  match.run(3s);
  match.restart(2);
  match.run(5s);
  EXPECT_TRUE(match.all_agree()) << match.all_agree();
  for (std::size_t index = 0; index < match.size(); ++index) {
    for (const netcore::Feed feed : {netcore::Feed::frame, netcore::Feed::state}) {
      EXPECT_EQ(map_of(*match.client(index).view(feed)), pillars);
    }
    EXPECT_EQ(match.client(index).stats().reconnects, 0U);
  }
}

}  // namespace
}  // namespace walk
