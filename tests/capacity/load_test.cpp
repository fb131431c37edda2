#include <gtest/gtest.h>

#include "bots.hpp"

namespace capacity_test {
namespace {

using namespace netcore;
using namespace std::chrono_literals;

// Keeps the server busy for this long with each tick that it runs.
void slow_ticks_to(WalkMatch& match, Duration cost) {
  match.serve([&match, cost, ticks = match.server().stats().ticks](Server& server) mutable {
    const std::uint64_t before = std::exchange(ticks, server.stats().ticks);
    if (ticks > before) match.freeze_server(cost * static_cast<int>(ticks - before));
  });
}

class Overload : public ::testing::TestWithParam<Mode> {};

TEST_P(Overload, TicksRunLateNobodyDesyncsAndAllRecover) {
  WalkMatch match{{.players = 3,
                   .mode = GetParam(),
                   .link = LinkConditions::even(100ms),
                   .lobby = {.rooms = {.modes = Mode::both}}}};
  let_bots_play(match);
  match.run(3s);
  const ServerStats calm = match.server().stats();
  EXPECT_EQ(calm.late_ticks, 0U);

  slow_ticks_to(match, 100ms);
  match.run(20s);
  const ServerStats overloaded = match.server().stats();
  EXPECT_NEAR(static_cast<double>(overloaded.ticks - calm.ticks), 200, 10);
  EXPECT_GT(overloaded.late_ticks, 100U);
  EXPECT_EQ(overloaded.players, 3);

  match.serve(nullptr);
  match.run(5s);
  const ServerStats recovered = match.server().stats();
  const std::uint64_t inputs_late = match.client(0).stats().inputs_late;
  EXPECT_LE(recovered.ticks - overloaded.ticks, 106U) << "the time that was lost must not be raced through";

  match.run(10s);
  EXPECT_EQ(match.server().stats().ticks - recovered.ticks, 200U);
  EXPECT_EQ(match.server().stats().late_ticks, recovered.late_ticks);
  EXPECT_EQ(match.server().stats().desyncs, 0U);
  EXPECT_EQ(match.client(0).stats().inputs_late, inputs_late);
  EXPECT_EQ(match.client(0).stats().reconnects, 0U);
  EXPECT_LT(match.client(0).stats().input_slack, 100ms);
  EXPECT_TRUE(match.all_agree());
}

INSTANTIATE_TEST_SUITE_P(, Overload, ::testing::Values(Mode::frame, Mode::state),
                         [](const auto& mode) { return std::string{name_of(mode.param)}; });

}  // namespace
}  // namespace capacity_test
