#include "duel/duel.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "netcore/testing/soak.hpp"
#include "netcore/testing/sync_test.hpp"
#include "support/programs.hpp"

namespace duel {
namespace {

using namespace std::chrono_literals;
using netcore::Duration;
using testing::HasSubstr;
using Tape = std::vector<Buttons>;

// Two players in a relay room. Once both are there, each presses something new on every tick, and notes what.
class Bout : public netcore::testing::Match<Duel> {
 public:
  explicit Bout(Duration input_wait = *room_wishes.input_wait, double loss = 0)
      : Match{{.players = 0, .link = netcore::LinkConditions::even(60ms, loss), .relay = true}} {
    netcore::ClientOptions options = client_options();
    options.join->wishes = room_wishes;
    options.join->wishes.input_wait = input_wait;
    drive([this](std::size_t side, Client& player) {
      while (player.inputs_due(now()) > 0) player.queue_input(pressing ? press(pressed.at(side)) : Buttons{});
    });
    while (size() < 2) {
      add_client(options);
      EXPECT_TRUE(settle());
    }
    run(1s);
  }

  // For 50 ms in each second, one side's machine or its link stands still.
  void play_with_stalls(int seconds) {
    pressing = true;
    for (int second = 0; second < seconds; ++second) {
      const auto side = static_cast<std::size_t>(second % 2);
      second % 4 < 2 ? cut_link(side, 50ms) : freeze(side, 50ms);
      run(1s);
    }
    pressing = false;
    run(1s);
  }

  // What one client's confirmed world says that a side pressed, without the idle frames before and after.
  [[nodiscard]] Tape applied(std::size_t witness, std::size_t side) const {
    const auto& tape = client(witness).confirmed()->shared.fighters.at(side).tape;
    const auto is_press = [](Buttons buttons) { return buttons != 0; };
    return {std::ranges::find_if(tape, is_press), std::find_if(tape.rbegin(), tape.rend(), is_press).base()};
  }

  bool pressing = false;
  std::array<Tape, 2> pressed;

 private:
  static Buttons press(Tape& tape) { return tape.emplace_back(static_cast<Buttons>(1 + tape.size() % 31)); }
};

TEST(Duel, WithAStallEverySecondEveryInputOfBothPlayersIsAppliedInOrder) {
  for (const double loss : {0.0, 0.1}) {
    Bout bout{1s, loss};
    bout.play_with_stalls(20);

    for (std::size_t side = 0; side < 2; ++side) {
      EXPECT_NEAR(static_cast<double>(bout.pressed.at(side).size()), 20 * 60, 20) << "the stalls cost no game time";
      EXPECT_EQ(bout.applied(0, side), bout.pressed.at(side));
      EXPECT_EQ(bout.applied(1, side), bout.pressed.at(side));
    }
    EXPECT_TRUE(bout.all_agree());
  }
}

TEST(Duel, ANewOpponentStartsANewBout) {
  Bout bout;
  bout.play_with_stalls(1);
  ASSERT_FALSE(bout.applied(0, 0).empty());
  bout.client(1).leave();
  bout.run(1s);
  bout.client(1).join({});
  bout.run(2s);
  EXPECT_EQ(bout.client(0).confirmed()->players().size(), 2U);
  EXPECT_EQ(std::ranges::max(bout.client(0).confirmed()->shared.fighters[0].tape), Buttons{});
}

TEST(Duel, ARoomThatWaitsForNobodyLosesInputsToTheSameStalls) {
  Bout bout{0s};
  bout.play_with_stalls(4);

  EXPECT_NE(bout.applied(0, 0), bout.pressed[0]);
}

TEST(Duel, APlayerWhoCrashesReplaysTheWholeFight) {
  Bout bout;
  bout.play_with_stalls(5);

  bout.restart(1);
  ASSERT_TRUE(bout.settle());

  EXPECT_EQ(bout.client(1).player(), netcore::PlayerId{2});
  EXPECT_GT(bout.client(1).stats().frame.ticks_confirmed, 7U * 60);
  EXPECT_EQ(bout.applied(1, 0), bout.pressed[0]);
}

TEST(Duel, TheRelayFindsADesyncByComparingHashesAndHistoryRepairsIt) {
  Bout bout;
  bout.pressing = true;
  bout.run(2s);
  EXPECT_EQ(bout.server().stats().desyncs, 0U);

  bout.corrupt(1);
  bout.run(3s);

  EXPECT_GT(bout.server().stats().desyncs, 0U);
  EXPECT_EQ(bout.notices<netcore::notice::Desync>(1).size(), 1U);
  EXPECT_FALSE(bout.is_corrupted(1));
  EXPECT_TRUE(bout.all_agree());
}

TEST(Duel, AnotherMoveTableIsRefused) {
  Bout bout;
  Duel stronger;
  ++stronger.moves[1].damage;
  Client odd{{.address = to_string(bout.server().address()), .encrypt = false}, stronger, bout.network().open()};

  bout.serve([&](netcore::Server& /*server*/) { odd.update(bout.now()); });
  bout.run(1s);

  EXPECT_THAT(odd.why_out().value().text, HasSubstr("assets differ"));
}

TEST(Duel, APunchLandsAfterItsStartupAndAGuardBluntsIt) {
  for (const Buttons defence : {Buttons{}, guard}) {
    State state;
    advance(state, stock_moves, {});
    state.fighters[0].x = state.fighters[1].x - stock_moves[1].reach;

    for (int frame = 0; frame < stock_moves[1].startup; ++frame) advance(state, stock_moves, {punch, defence});
    EXPECT_EQ(state.fighters[1].health, full_health);
    advance(state, stock_moves, {punch, defence});
    EXPECT_EQ(state.fighters[1].health, full_health - (defence == guard ? 1 : stock_moves[1].damage));
  }
}

void press_buttons(netcore::Dice& dice, Buttons& buttons) {
  if (dice.one_in(8)) buttons = static_cast<Buttons>(dice.next());
}

TEST(Duel, PassesTheSyncTest) {
  const auto report = netcore::testing::sync_test(
      Duel{}, {.input = press_buttons, .match = {.players = 2, .ticks = 300, .tick_rate = 60, .rollback = 8}});
  EXPECT_TRUE(report.passed()) << report;
}

TEST(Duel, PassesTheSoak) {
  const netcore::testing::SoakMatch match{.clients = 4,
                                          .length = 20s,
                                          .tick_rates = {60},
                                          .lobby = {.rooms = {.size = 2, .input_wait = *room_wishes.input_wait}},
                                          .relay = true};
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    const auto report = netcore::testing::soak(Duel{}, {.input = press_buttons, .match = match}, seed);
    EXPECT_TRUE(report.passed()) << report;
  }
}

TEST(Duel, PassesItsCheck) {
  test_support::Process check{{test_support::program("example-duel"), "--check"}};
  EXPECT_EQ(check.wait(), 0) << check.output() << check.errors();
}

TEST(Duel, RunsOnTheStockServer) {
  test_support::RunningServer relay{{"--relay"}};
  const test_support::Arguments command{test_support::program("example-duel"), "--connect", relay.address()};
  std::array<test_support::Process, 2> sides{test_support::Process{command}, test_support::Process{command}};

  for (test_support::Process& side : sides) {
    EXPECT_TRUE(test_support::eventually([&side] {
      const std::vector<std::string> lines = test_support::lines_of(side.output());
      return !lines.empty() && std::stoi(lines.back().substr(lines.back().rfind(' '))) > 120;
    })) << side.output()
        << side.errors();
  }
  for (test_support::Process& side : sides) {
    EXPECT_EQ(side.stop(), 0) << side.errors();
    EXPECT_THAT(side.output(), HasSubstr("desyncs: 0"));
  }
}

}  // namespace
}  // namespace duel
