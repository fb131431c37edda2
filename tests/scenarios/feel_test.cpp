// The promises of docs/guide/latency.md, and Walk on a bad network.
#include "feel.hpp"

#include <cmath>
#include <tuple>

#include "dots.hpp"
#include "rules/bot.hpp"

namespace scenario {
namespace {

class Feel : public ::testing::TestWithParam<std::tuple<Mode, int>> {
 protected:
  const feel::Setup setup{std::get<Mode>(GetParam()), std::get<int>(GetParam())};
};

std::string setup_name(const ::testing::TestParamInfo<Feel::ParamType>& info) {
  return std::string{name_of(std::get<Mode>(info.param))} + '_' + std::to_string(std::get<int>(info.param)) + "Hz";
}

INSTANTIATE_TEST_SUITE_P(, Feel,
                         ::testing::Combine(::testing::Values(Mode::frame, Mode::state), ::testing::Values(20, 60)),
                         setup_name);

TEST_P(Feel, AKeyMovesMyWalkerWithinATickAndAPicture) {
  for (const Duration round_trip : {0ms, 300ms}) {
    EXPECT_LE(feel::key_to_picture(setup, round_trip).worst, setup.tick() + feel::picture);
  }
  EXPECT_GT(feel::key_to_picture(setup, 300ms, {.predict = false}).mean, 300ms);
}

TEST_P(Feel, OnPoorWifiFewInputsAreLateAndFewTicksCorrected) {
  const feel::Quality quality = feel::quality_of(setup, {.link = LinkConditions::even(150ms, 0.05, 20ms)});

  EXPECT_LT(quality.late_inputs, 0.01);
  EXPECT_LT(quality.corrected_ticks, 0.002);
  EXPECT_TRUE(holds(quality.agreement));
}

TEST_P(Feel, LossOnTheWayUpStallsNothingOnTheWayDown) {
  const feel::Quality quality =
      feel::quality_of(setup, {.link = {.up = {.delay = 50ms, .loss = 0.3}, .down = {.delay = 50ms}}});

  EXPECT_LE(quality.longest_stall, setup.tick() + feel::picture);
}

TEST_P(Feel, AModeSwitchShowsNoJumpNoBlankAndNoStall) {
  const feel::Switching result = feel::switching(setup, fair_link);

  EXPECT_LT(result.largest_jump, 0.25);
  EXPECT_EQ(result.blank_pictures, 0);
  EXPECT_LE(result.longest_stall, 2 * setup.tick());
  EXPECT_TRUE(holds(result.agreement));
}

TEST_P(Feel, AtThirtyPercentLossAllAgreeAndFewInputsAreLate) {
  const feel::Quality quality =
      feel::quality_of(setup, {.length = 30s, .link = LinkConditions::even(150ms, 0.3, 20ms)});

  EXPECT_LT(quality.late_inputs, 0.03);
  EXPECT_TRUE(holds(quality.agreement));
}

TEST_P(Feel, OneTerribleLinkCostsTheOthersNothing) {
  const feel::Quality quality =
      feel::quality_of(setup, {.length = 20s, .link = fair_link, .with_a_terrible_link = true});

  EXPECT_EQ(quality.late_inputs, 0);
  EXPECT_LE(quality.longest_stall, setup.tick() + feel::picture);
  EXPECT_TRUE(holds(quality.agreement));
}

TEST_P(Feel, AClientIsLiveWithinTwoSecondsOfAnOutagesEnd) { EXPECT_LE(feel::recovery(setup).worst, 2s); }

TEST(Walk, MixedModesAgreeOnABadLinkAndNoWalkerIsSentFromBeyondSight) {
  constexpr LinkFaults bad{.delay = 50ms, .jitter = 15ms, .loss = 0.1, .duplication = 0.05};
  for (const int tick_rate : {10, 20, 60}) {
    Match<walk::Walk> match{{.players = 0,
                             .link = {bad, bad},
                             .lobby = {.rooms = {.tick_rate = tick_rate, .modes = Mode::both}},
                             .picture = 16ms}};
    std::vector<walk::Bot> bots;
    for (int player = 0; player < 8; ++player) bots.emplace_back(match.add_client(static_cast<Mode>(player % 3)));
    int sightings = 0;
    double furthest = 0;
    match.drive([&](std::size_t index, auto& client) { client.set_input(bots[index].input_at(match.elapsed())); });
    match.watch([&](std::size_t /*index*/, Client<walk::Walk>& client) {
      const walk::World* world = client.confirmed(Feed::state);
      const walk::Walker* mine = world ? walk::find_walker(*world, client.player()) : nullptr;
      if (!mine) return;
      for (const auto& row : world->entities()) {
        const Vec2 offset = walk::position_of(row.value) - mine->position;
        furthest = std::max(furthest, std::hypot(offset.x.to_double(), offset.y.to_double()));
        sightings += row.id.spawner && row.id.spawner != client.player() ? 1 : 0;
      }
    });
    match.run(15s);

    EXPECT_TRUE(holds(match.settle())) << tick_rate << " Hz";
    EXPECT_GT(sightings, 0);
    EXPECT_GT(furthest, 12);
    EXPECT_LE(furthest, 12 * 1.15);
  }
}

}  // namespace
}  // namespace scenario
