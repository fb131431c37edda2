#include "netcore/planner.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "bots.hpp"
#include "support/programs.hpp"

namespace capacity_test {
namespace {

using namespace netcore;
using namespace std::chrono_literals;
using test_support::Process;
using test_support::program;
using ::testing::HasSubstr;

Duplex measure_one_player(const Workload& workload, Mode mode, const walk::Map& map) {
  constexpr auto duration = 10s;
  WalkMatch match{{.players = workload.players,
                   .mode = mode,
                   .link = LinkConditions::even(workload.round_trip),
                   .tuning = {.predict = false, .interpolate = false},
                   .lobby = {.rooms = {.tick_rate = workload.tick_rate, .modes = Mode::both}},
                   .encrypt = workload.encrypt},
                  {.map = map}};
  let_bots_play(match);
  match.run(3s);
  const Traffic before = match.server().stats().traffic;
  match.run(duration);
  const Traffic after = match.server().stats().traffic;
  EXPECT_TRUE(match.all_agree());

  const auto each = [&](std::uint64_t bytes) {
    return Bandwidth{static_cast<double>(bytes) / duration.count() / workload.players};
  };
  return {each(after.bytes_received - before.bytes_received), each(after.bytes_sent - before.bytes_sent)};
}

void expect_plan_to_hold(const Workload& workload, Mode mode) {
  const Duplex measured = measure_one_player(workload, mode, {16, 16});
  const Duplex planned = plan_capacity(workload).of(mode).player;
  EXPECT_NEAR(planned.up.bytes_per_second / measured.up.bytes_per_second, 1, 0.15);
  EXPECT_NEAR(planned.down.bytes_per_second / measured.down.bytes_per_second, 1, 0.15);
}

TEST(Planner, ForeseesTheFrameFeed) { expect_plan_to_hold({.players = 24}, Mode::frame); }
TEST(Planner, ForeseesTheStateFeed) { expect_plan_to_hold({.players = 24}, Mode::state); }
TEST(Planner, ForeseesBothFeedsOnASlowLink) { expect_plan_to_hold({.players = 8, .round_trip = 300ms}, Mode::both); }

TEST(Planner, ForeseesAFastGameWithNoEncryption) {
  expect_plan_to_hold({.tick_rate = 60, .round_trip = 30ms, .encrypt = false}, Mode::frame);
}

TEST(Planner, TotalsCountEveryRoomOfEveryLobby) {
  const CapacityPlan plan =
      plan_capacity({.input_bytes = 8, .players = 10, .tick_rate = 30, .rooms = 500, .lobbies = 200});

  EXPECT_EQ(plan.players, 1'000'000);
  EXPECT_DOUBLE_EQ(plan.textbook.megabytes_per_second(), 240);
  EXPECT_DOUBLE_EQ(plan.textbook.megabits_per_second(), 1920);
  EXPECT_DOUBLE_EQ(plan.state.total.down.megabytes_per_second(), plan.state.player.down.bytes_per_second);
}

TEST(Planner, OnlyTheFrameFeedGrowsWithPlayersOutOfSight) {
  const CapacityPlan small = plan_capacity({.players = 100});
  const CapacityPlan large = plan_capacity({.players = 1000});

  EXPECT_GT(large.frame.player.down.bytes_per_second, 3 * small.frame.player.down.bytes_per_second);
  EXPECT_LT(large.state.player.down.bytes_per_second, 1.1 * small.state.player.down.bytes_per_second);
}

TEST(PlanCommand, PrintsJsonOrATable) {
  Process json{{program("netcore-server"), "plan", "--input-bytes", "8", "--players", "10", "--tick-rate", "30",
                "--rooms", "500", "--lobbies", "200", "--json"}};
  Process table{{program("netcore-server"), "plan"}};

  EXPECT_EQ(json.wait(), 0);
  EXPECT_THAT(json.output(), HasSubstr(R"("input_bytes_per_second":240000000,)"));
  EXPECT_EQ(table.wait(), 0);
  EXPECT_THAT(table.output(), ::testing::AllOf(HasSubstr("Mbit/s"), HasSubstr("state: down")));
}

TEST(PlanCommand, NamesAFigureThatIsOutOfRange) {
  for (const auto& [flag, value, cause] :
       {std::array{"--players", "0", "players in a room must be from 1 to 1000"},
        std::array{"--tick-rate", "241", "tick rate must be from 10 to 240"},
        std::array{"--changes", "nan", "changes a second"}, std::array{"--rooms", "many", "--rooms"}}) {
    Process plan{{program("netcore-server"), "plan", flag, value}};
    EXPECT_EQ(plan.wait(), 2) << flag;
    EXPECT_THAT(plan.last_error_line(), HasSubstr(cause));
  }
}

TEST(Budget, ARoomOfFourStaysWithinItsBytes) {
  const Duplex frame = measure_one_player({}, Mode::frame, walk::default_map());
  const Duplex state = measure_one_player({}, Mode::state, {16, 16});

  EXPECT_LE(frame.up.bytes_per_second, 1500);
  EXPECT_LE(frame.down.bytes_per_second, 1500);
  EXPECT_LE(state.down.bytes_per_second, 1700);
}

}  // namespace
}  // namespace capacity_test
