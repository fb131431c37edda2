#include "arena/arena.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "netcore/testing/soak.hpp"
#include "netcore/testing/sync_test.hpp"
#include "support/programs.hpp"

namespace arena {
namespace {

using namespace std::chrono_literals;
using netcore::Mode;
using netcore::notice::CommandDone;

// Even clients are red and start in the west. Odd ones are blue and start in the east, far out of sight.
class Fight : public netcore::testing::Match<Arena> {
 public:
  explicit Fight(Mode mode, netcore::Duration round_trip = 100ms, std::array<int, 4> rounds = {20, 20, 20, 20})
      : Match{options(mode, round_trip), {.winning_score = 1}} {
    serve([this, rounds](netcore::Server& host) {
      while (const auto event = host.poll()) {
        if (event->kind == netcore::ServerEvent::Kind::room_finished) result = world().shared;
        if (event->kind != netcore::ServerEvent::Kind::join_requested) continue;
        host.admit<Arena>(event->request, Pouch{rounds.at((size() - 1) % rounds.size())});
      }
    });
    drive([this](std::size_t index, Client& player) { player.set_input(inputs.at(index)); });
  }

  void gather() {
    while (size() < 4) {
      add_client();
      ASSERT_TRUE(settle());
    }
  }

  void start() {
    gather();
    for (std::size_t index = 0; index < size(); ++index) client(index).send(Order::ready);
    run(1s);
    ASSERT_EQ(world().shared.phase, Phase::fighting);
  }

  [[nodiscard]] const Fighter& fighter(std::size_t index) const { return *fighter_of(world(), client(index).player()); }
  void aim(std::size_t from, std::size_t to) {
    inputs[from].aim = aim_along(fighter(to).position - fighter(from).position);
  }

  std::array<Arena::Input, 5> inputs{};
  std::optional<Arena::Shared> result;

 private:
  static netcore::testing::MatchOptions options(Mode mode, netcore::Duration round_trip) {
    netcore::LobbyOptions reviewed = lobby(mode);
    reviewed.review_joins = true;
    return {.players = 0, .mode = mode, .link = netcore::LinkConditions::even(round_trip), .lobby = reviewed};
  }
};

std::ptrdiff_t bullets_in(const World& world) {
  return std::ranges::count_if(world.entities(),
                               [](const auto& row) { return std::holds_alternative<Bullet>(row.value); });
}

class ArenaInEachMode : public testing::TestWithParam<Mode> {};
INSTANTIATE_TEST_SUITE_P(, ArenaInEachMode, testing::Values(Mode::frame, Mode::state),
                         [](const auto& mode) { return std::string{name_of(mode.param)}; });

TEST_P(ArenaInEachMode, OrdersArePredictedAndThenReportedAsAppliedOrRefused) {
  Fight fight{GetParam()};
  fight.start();
  Client& client = fight.client(0);

  const std::uint32_t raised = client.send(Order::shield);
  fight.run(30ms);
  EXPECT_TRUE(fighter_of(*client.predicted(), client.player())->shielded());
  EXPECT_FALSE(fight.fighter(0).shielded());
  const std::uint32_t too_soon = client.send(Order::shield);
  fight.run(500ms);

  const std::vector<CommandDone> done = fight.notices<CommandDone>(0);
  ASSERT_EQ(done.size(), 3U);
  EXPECT_TRUE(done[1].number == raised && done[1].applied);
  EXPECT_TRUE(done[2].number == too_soon && !done[2].applied);
  EXPECT_TRUE(fight.fighter(0).shielded());
}

TEST_P(ArenaInEachMode, ABulletIsBornAndSpentInPredictionAsOnTheServer) {
  Fight fight{GetParam()};
  fight.start();
  const Client& client = fight.client(0);

  fight.inputs[0].fire.press();
  fight.run(30ms);
  EXPECT_EQ(bullets_in(*client.predicted()), 1);
  EXPECT_EQ(bullets_in(fight.world()), 0);
  ASSERT_TRUE(fight.run_until([&] { return bullets_in(*client.predicted()) == 0; }));
  EXPECT_EQ(bullets_in(fight.world()), 1);
  fight.run(500ms);

  EXPECT_EQ(pouch_of(fight.world(), client.player())->rounds, 19);
  EXPECT_EQ(client.stats().of(client.main_feed()).corrections, 0U);
}

TEST_P(ArenaInEachMode, FightersCannotWalkThroughEachOther) {
  Fight fight{GetParam()};
  fight.start();
  const Fixed before = fight.fighter(2).position.y;

  fight.inputs[0].y = 1;
  fight.run(2s);

  EXPECT_GT(fight.fighter(2).position.y, before);
  EXPECT_GT(fight.fighter(2).position.y - fight.fighter(0).position.y, Fixed::ratio(9, 10));
  EXPECT_TRUE(fight.all_agree());
}

TEST_P(ArenaInEachMode, ThreeHitsWinTheMatchAndTheServersProgramReadsTheResult) {
  Fight fight{GetParam()};
  fight.start();
  fight.inputs[0].x = 1;
  fight.run(5s);
  fight.inputs[0].x = 0;
  fight.run(500ms);

  fight.aim(0, 1);
  for (int shot = 0; shot < full_health; ++shot) {
    EXPECT_EQ(fight.fighter(1).health, full_health - shot);
    fight.inputs[0].fire.press();
    fight.run(700ms);
  }

  ASSERT_TRUE(fight.result);
  EXPECT_EQ(result_of(*fight.result), "red wins, 1 to 0");
  EXPECT_EQ(fight.client(3).confirmed()->shared, *fight.result);
  EXPECT_EQ(fight.events(0).size(), 3U);
  fight.run(2s);
  EXPECT_EQ(fight.client(3).why_out().value().reason, netcore::Reason::finished);
}

TEST_P(ArenaInEachMode, TheRifleWoundsAtOnceAndTellsOnlyItsShooterTheVerdict) {
  Fight fight{GetParam()};
  fight.start();
  fight.inputs[0].x = 1;
  fight.run(5s);
  fight.inputs[0].x = 0;
  fight.run(500ms);

  fight.inputs[0].rifle.press(fight.fighter(1).position);
  fight.run(500ms);

  EXPECT_EQ(fight.fighter(1).health, full_health - 1);
  EXPECT_EQ(pouch_of(fight.world(), fight.client(0).player())->rounds, 19);
  EXPECT_TRUE(std::get<Verdict>(fight.events(0).at(1).event).hit);
  ASSERT_EQ(fight.events(1).size(), 1U);
  EXPECT_TRUE(std::holds_alternative<Tracer>(fight.events(1)[0].event));
}

double figure_in(const std::string& json, const std::string& name) {
  const std::string key = '"' + name + "\": ";
  return std::stod(json.substr(json.find(key) + key.size()));
}

std::string hits_with(std::vector<std::string> flags) {
  flags.insert(flags.begin(),
               {test_support::program("example-arena"), "--hits", "--rtt", "120", "--jitter", "15", "--loss", "2"});
  test_support::Process trial{flags};
  EXPECT_EQ(trial.wait(), 0) << trial.errors();
  return trial.output();
}

TEST_P(ArenaInEachMode, APerfectAimHitsADodgingTargetAndOneBesideItMisses) {
  const std::string result = hits_with({"--mode", std::string{name_of(GetParam())}});

  EXPECT_GE(figure_in(result, "shots"), 300);
  EXPECT_GE(figure_in(result, "hit_percent"), 99);
  EXPECT_LE(figure_in(result, "near_miss_hit_percent"), 1);
}

TEST(Arena, WithoutCompensationAPerfectAimMostlyMisses) {
  EXPECT_LT(figure_in(hits_with({"--no-compensation"}), "hit_percent"), 50);
}

TEST(Arena, OnceAllAreReadyOnlyThoseWithASeatGetIn) {
  Fight fight{Mode::frame};
  fight.start();

  const std::size_t newcomer = fight.add_client();
  fight.restart(1);
  fight.run(2s);

  EXPECT_EQ(fight.client(newcomer).why_out().value().reason, netcore::Reason::not_joinable);
  EXPECT_EQ(fight.client(1).status(), netcore::Status::playing);
}

TEST(Arena, ATeamSeesWhatItsScoutSees) {
  Fight fight{Mode::state};
  fight.start();
  const auto knows_of = [&](std::size_t enemy) {
    return fighter_of(*fight.client(0).confirmed(), fight.client(enemy).player());
  };
  EXPECT_FALSE(knows_of(3));

  fight.inputs[2].x = 1;
  fight.run(5s);

  EXPECT_TRUE(knows_of(3));
  EXPECT_FALSE(within(fight.fighter(0).position, fight.fighter(3).position, Fixed{30}));
  EXPECT_FALSE(pouch_of(*fight.client(0).confirmed(), fight.client(3).player()));
}

struct Secrets {
  std::array<int, 4> rounds{20, 20, 20, 20};
  Arena::Input enemy;  // what both blue players hold
  bool enemy_shoots = false;
};

// Every message that reaches the first red player, from the handshake on.
std::vector<netcore::Bytes> overhear(Mode mode, const Secrets& secrets) {
  std::vector<netcore::Bytes> heard;
  Fight fight{mode, 40ms, secrets.rounds};
  fight.intercept(fight.add_client(),
                  [&](netcore::Channel /*channel*/, const netcore::Bytes& bytes) { heard.push_back(bytes); });
  EXPECT_TRUE(fight.settle());
  fight.start();
  fight.inputs[1] = fight.inputs[3] = secrets.enemy;
  for (int second = 0; second < 5; ++second) {
    if (secrets.enemy_shoots) fight.inputs[1].fire.press();
    fight.run(1s);
  }
  EXPECT_TRUE(fight.all_agree());
  return heard;
}

// If the bytes are the same whatever the secrets are, no way of reading them can find the secrets.
TEST(ArenaSecrets, NoBitThatAClientIsSentDependsOnHiddenEnemiesOrOnOthersAmmunition) {
  const auto heard = overhear(Mode::state, {});

  EXPECT_GT(heard.size(), 5U * tick_rate);
  EXPECT_TRUE(heard == overhear(Mode::state, {.rounds = {20, 41, 7, 60}, .enemy = {.y = 1}, .enemy_shoots = true}));
  EXPECT_FALSE(heard == overhear(Mode::state, {.rounds = {21, 20, 20, 20}})) << "its own ammunition";
  EXPECT_FALSE(heard == overhear(Mode::state, {.enemy = {.x = -1}})) << "enemies who come into sight";
}

TEST(ArenaSecrets, ABulletsIdDoesNotTellHowManyWereFiredBefore) {
  const auto id_after = [](int hidden_shots) {
    Fight fight{Mode::state};
    fight.start();
    for (int second = 0; second < 3; ++second) {
      if (second < hidden_shots) fight.inputs[1].fire.press();
      fight.run(1s);
    }
    fight.inputs[1].fire.press();
    fight.run(300ms);
    const auto entities = fight.world().entities();
    const auto bullet =
        std::ranges::find_if(entities, [](const auto& row) { return std::holds_alternative<Bullet>(row.value); });
    return bullet == entities.end() ? 0 : bullet->id.serial;
  };
  EXPECT_GT(id_after(0), 0U);
  EXPECT_EQ(id_after(0), id_after(3));
}

TEST(Arena, ATeamWinsWhenTheOtherHasLeft) {
  Fight fight{Mode::state};
  fight.start();
  for (const std::size_t blue : {1U, 3U}) fight.client(blue).leave();
  fight.run(500ms);
  EXPECT_EQ(result_of(fight.world().shared), "red wins, 0 to 0");
  EXPECT_TRUE(fight.world().finished());
}

TEST(ArenaSecrets, TheFrameFeedKeepsNone) {
  const auto heard = overhear(Mode::frame, {});

  EXPECT_TRUE(heard == overhear(Mode::frame, {}));
  EXPECT_FALSE(heard == overhear(Mode::frame, {.rounds = {20, 41, 20, 20}}));
  EXPECT_FALSE(heard == overhear(Mode::frame, {.enemy = {.y = 1}}));
}

TEST(ArenaSecrets, ARoomThatKeepsThemRefusesTheFrameFeed) {
  Fight fight{Mode::state};
  fight.add_client(Mode::frame);
  fight.run(1s);

  EXPECT_EQ(fight.client(0).why_out().value().reason, netcore::Reason::mode_forbidden);
}

void press_keys(netcore::Dice& dice, Arena::Input& input) {
  if (dice.one_in(40)) input.x = dice.between(-1, 1);
  if (dice.one_in(40)) input.y = dice.between(-1, 1);
  if (!dice.one_in(20)) return;
  input.aim = static_cast<std::uint8_t>(dice.next());
  input.fire.press();
  if (dice.one_in(2)) input.rifle.press({Fixed{dice.between(0, 40)}, Fixed{dice.between(0, 24)}});
}

std::optional<Order> give_order(netcore::Dice& dice, const World& /*world*/, PlayerId /*player*/) {
  if (!dice.one_in(30)) return std::nullopt;
  return dice.one_in(2) ? Order::ready : Order::shield;
}

TEST(Arena, PassesTheSyncTest) {
  const auto report = netcore::testing::sync_test(
      Arena{}, {.input = press_keys, .command = give_order, .match = {.tick_rate = tick_rate}});
  EXPECT_TRUE(report.passed()) << report;
}

TEST(Arena, PassesTheSoak) {
  for (const Mode modes : {Mode::state, Mode::both}) {
    bool shots_flew = false;
    const auto look = [&shots_flew](netcore::Server& server) {
      const auto room = server.room<Arena>("main");
      shots_flew = shots_flew || (room && bullets_in(room->world()) > 0);
    };
    const netcore::testing::SoakMatch match{
        .clients = 6, .length = 30s, .tick_rates = {tick_rate}, .lobby = lobby(modes), .program = look};

    const auto report = netcore::testing::soak(Arena{}, {press_keys, give_order, {.players_to_start = 2}, match},
                                               static_cast<std::uint64_t>(modes));
    EXPECT_TRUE(report.passed()) << report;
    EXPECT_TRUE(shots_flew);
  }
}

TEST(Arena, PassesItsCheck) {
  test_support::Process check{{test_support::program("example-arena"), "--check"}};
  EXPECT_EQ(check.wait(), 0) << check.output() << check.errors();
}

}  // namespace
}  // namespace arena
