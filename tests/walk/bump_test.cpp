#include <gtest/gtest.h>

#include <iostream>

#include "netcore/testing/match.hpp"
#include "rules/bump_tally.hpp"
#include "table.hpp"

namespace walk {
namespace {

using namespace std::chrono_literals;
using netcore::Mode;

// Ann is about to dash east, at Bob, who stands two tiles off with three gems.
class Bump : public testing::Test {
 protected:
  explicit Bump(const Walk::Settings& settings = open_field(48)) : table{settings, 20, 2} {
    table.leave_one_gem({47, 47});
    table.walker(ann).position = at(10.5, 10.5);
    table.walker(bob).position = at(12.5, 10.5);
    table.walker(bob).score = 3;
    table.hold(ann, dashing(Direction::east));
  }

  void dash() {
    table.run();
    table.hold(ann, dashing(Direction::none));
    table.run(4);
  }

  [[nodiscard]] std::size_t bumps() const { return table.fired<event::Bumped>().size(); }

  Table table;
};

TEST_F(Bump, StopsTheDashShovesTheOtherAndKnocksOneGemLoose) {
  dash();
  EXPECT_EQ(bumps(), 1U);
  EXPECT_EQ(table.walker(ann).position, at(12, 10.5));
  EXPECT_EQ(table.walker(bob).position, at(14, 10.5));
  EXPECT_EQ(table.walker(bob).score, 2U);
  ASSERT_EQ(table.gems().size(), 2U);

  table.walker(ann).position = centre_of(table.gems().back());
  table.run();
  EXPECT_EQ(table.walker(ann).score, 1U);
}

TEST_F(Bump, TakesNothingFromEmptyHands) {
  table.walker(bob).score = 0;
  dash();
  EXPECT_EQ(bumps(), 1U);
  EXPECT_EQ(table.gems().size(), 1U);
}

TEST_F(Bump, MissesWhoeverIsBehindOrWellBeside) {
  for (const Vec2 place : {at(10.2, 10.5), at(12.5, 11.7)}) {
    table.walker(ann) = {.position = at(10.5, 10.5), .facing = Direction::east, .cooldown = 30};
    table.walker(bob).position = place;
    table.run(4);
    EXPECT_EQ(bumps(), 0U);
  }
}

TEST_F(Bump, LandsBothWaysHeadOn) {
  table.hold(bob, dashing(Direction::west));
  table.run();
  EXPECT_EQ(bumps(), 2U);
}

TEST_F(Bump, LeavesAPlayerWhoHasDroppedAlone) {
  table.next.connections.push_back({bob, false});
  dash();
  EXPECT_EQ(bumps(), 0U);
}

TEST_F(Bump, GemsThatShareAPlotCanAllBePickedUp) {
  for (int gem = 0; gem < 3; ++gem) table.world().spawn(Gem{{2 + gem, 2}});
  table.run();
  table.walker(ann) = {.position = at(0.5, 2.5)};
  table.hold(ann, dashing(Direction::east));
  table.run(18);
  EXPECT_EQ(table.walker(ann).score, 3U);
}

class ClassicRoom : public Bump {
 protected:
  ClassicRoom() : Bump{{.map = Map{48, 48}, .classic = true}} {}
};

TEST_F(ClassicRoom, HasNoBumps) {
  dash();
  EXPECT_EQ(bumps(), 0U);
  EXPECT_EQ(table.walker(bob).score, 3U);
}

// One player hunts four bots by the picture alone, and dashes at whoever is near, well aimed or not.
BumpTally hunt(Mode mode, bool rewinds, netcore::Duration length_of_play) {
  netcore::testing::Match<Walk> match{{.players = 5,
                                       .mode = mode,
                                       .link = netcore::LinkConditions::even(150ms, 0.02),
                                       .lobby = {.rooms = {.modes = Mode::both}},
                                       .picture = 16ms},
                                      {.map = Map{16, 16}, .round_seconds = max_round_seconds}};
  match.run(2s);
  match.client(0).send({.order = order::Rewind{rewinds}});
  std::vector<Bot> bots{Bot{0}, Bot{1}, Bot{2}, Bot{3}, Bot{4}};
  Walk::Input input;
  BumpTally tally;
  match.watch([&](std::size_t index, netcore::Client<Walk>& client) {
    if (index > 0) return client.set_input(bots[index].input_at(match.elapsed()));
    const World& view = *client.view();
    tally.look(view, client.player());
    while (const auto fired = client.poll_event()) tally.note(*fired, client.player());

    const Walker& me = *find_walker(view, client.player());
    Vec2 way{Fixed{100}, {}};
    for (const auto& [id, entity] : view.entities()) {
      const bool is_prey = id.spawner && id.spawner != client.player();
      if (is_prey && length(position_of(entity) - me.position) < length(way)) way = position_of(entity) - me.position;
    }
    input.move = direction_of(way.x.round(), way.y.round());
    const bool is_ready = me.cooldown == 0 && find_walker(*client.predicted(), client.player())->cooldown == 0;
    if (is_ready && length(way) < Fixed{dash_length}) input.dash.press();
    client.set_input(input);
  });
  match.run(length_of_play);
  EXPECT_TRUE(match.all_agree()) << match.all_agree();
  std::cout << tally.landed() << " of " << tally.seen() << " landed\n";
  return tally;
}

class At150Milliseconds : public testing::TestWithParam<Mode> {};

TEST_P(At150Milliseconds, ADashThatIsSeenToLandDoesLand) {
  const BumpTally tally = hunt(GetParam(), true, 300s);
  EXPECT_GT(tally.seen(), 190);
  EXPECT_GE(tally.landed(), 0.95 * tally.seen());
}

TEST_P(At150Milliseconds, WithoutRewindingManyDoNot) {
  const BumpTally tally = hunt(GetParam(), false, 120s);
  EXPECT_LT(tally.landed(), 0.9 * tally.seen());
}

INSTANTIATE_TEST_SUITE_P(, At150Milliseconds, testing::Values(Mode::frame, Mode::state),
                         [](const auto& mode) { return std::string{name_of(mode.param)}; });

}  // namespace
}  // namespace walk
