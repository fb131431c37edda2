// Lag compensation, and presses that carry data.
#include <gmock/gmock.h>

#include <cmath>

#include "netcore/replay.hpp"
#include "netcore/testing/match.hpp"
#include "netcore/testing/sync_test.hpp"
#include "netcore/values.hpp"
#include "raw_client.hpp"
#include "support/data_dir.hpp"
#include "support/files.hpp"
#include "world/keyframe.hpp"

namespace scenario {
namespace {

using ::testing::ElementsAre;

// A target runs to and fro at 6 m/s, and players shoot at its head.
struct Gallery {
  static constexpr GameId id{"gallery", 1};
  static constexpr double snap_distance = 3;
  static constexpr EntityId target{{}, 1};
  static constexpr Fixed head_radius = Fixed::ratio(1, 20);  // half of a tick's run

  struct Input {
    PressesWith<Fixed> fire;    // at this place
    std::optional<Fixed> beam;  // fires on every tick
    void serialize(auto& archive) { archive(field("fire", fire), field("beam", beam)); }
  };

  struct Entity {
    Fixed place;
    Fixed clock;  // the tick, so a rewound copy tells its moment
    Quantized<-1, 1, 1000> bob;
    float glow = 0;
    Angle facing;
    Rotation tumble;
    int strides = 0;
    bool alive = true;
    Teleports teleports;
    void serialize(auto& archive) { archive(place, clock, bob, glow, facing, tumble, strides, alive, teleports); }
  };

  enum class Command : std::uint8_t { respawn_in_place, leap, die, revive, despawn, spawn_mine };

  struct Event {
    Fixed aim;
    bool hit = false;
    void serialize(auto& archive) { archive(aim, hit); }
  };

  struct Shot {
    Fixed aim;
    Fixed lag;  // in ticks
    bool hit = false;
    std::optional<Entity> seen;
    void serialize(auto& archive) { archive(aim, lag, hit, seen); }
  };

  struct Shared {
    int shots = 0;
    int hits = 0;
    Shot last;
    void serialize(auto& archive) { archive(shots, hits, last); }
  };

  static bool can_be_hit(const Entity& entity) { return entity.alive; }
  static Presence presence(const Entity& entity) {
    return {.x = entity.place.to_double(), .audience = Audience::everyone};
  }

  static void step(World<Gallery>& world, const Frame<Gallery>& frame) {
    if (world.tick() == Tick{1}) world.spawn({});
    for (auto& [entity, runner] : world.entities()) run(runner, static_cast<int>(world.tick().value));
    for (const auto& [player, command] : frame.commands()) obey(world, player, command);
    for (const Player& player : world.players()) {
      for (const Fixed aim : frame.presses(player.id, &Input::fire)) shoot(world, player.id, aim);
      if (const auto aim = frame.input(player.id).beam) shoot(world, player.id, *aim);
    }
  }

  static void run(Entity& runner, int tick) {
    runner.place += Fixed::ratio(tick / 97 % 2 == 0 ? 1 : -1, 10);
    runner.clock = Fixed{tick};
    runner.bob = sin(Fixed{tick} / 5);
    runner.glow = static_cast<float>(tick % 64);
    runner.facing += Angle::from_steps(5000);
    runner.tumble = Rotation::around({Fixed{1}, Fixed{2}, Fixed{3}}, runner.facing);
    ++runner.strides;
  }

  static void obey(World<Gallery>& world, PlayerId player, Command command) {
    Entity* runner = world.find(target);
    if (!runner) return;
    switch (command) {
      case Command::respawn_in_place: runner->teleports.mark(); break;
      case Command::leap: runner->place += Fixed{4}; break;
      case Command::die: runner->alive = false; break;
      case Command::revive: runner->alive = true; break;
      case Command::despawn: world.despawn(target); break;
      case Command::spawn_mine: world.spawn(player, {}); break;
    }
  }

  // It records the last entity that the player saw.
  static void shoot(World<Gallery>& world, PlayerId player, Fixed aim) {
    Shot shot{aim};
    for (const auto& [entity, seen] : world.as_seen_by(player)) {
      shot = {aim, Fixed{static_cast<int>(world.tick().value)} - seen.clock, abs(seen.place - aim) <= head_radius,
              seen};
    }
    world.shared = {world.shared.shots + 1, world.shared.hits + (shot.hit ? 1 : 0), shot};
    world.emit({aim, shot.hit}, {.owner = player});
  }
};

using Deed = Gallery::Command;

class Range : public netcore::testing::Match<Gallery> {
 public:
  explicit Range(netcore::testing::MatchOptions options) : Match{at_60_hz(std::move(options))} {
    watch([this](std::size_t /*index*/, Client<Gallery>& shooter) {
      const World<Gallery>* view = draws ? shooter.view() : nullptr;
      if (view && view->find(Gallery::target)) drawn = *view->find(Gallery::target);
    });
    drive([this](std::size_t /*index*/, Client<Gallery>& shooter) {
      if (beams) input.beam = drawn.place;
      shooter.set_input(input);
    });
    EXPECT_TRUE(settle());
    run(1500ms);
  }

  void fire(Fixed beside = {}) { input.fire.press(drawn.place + beside); }

  void keep_firing(int shots, Fixed beside = {}) {
    for (int shot = 0; shot < shots; ++shot) {
      fire(shot % 2 == 0 ? beside : -beside);
      run(40ms);
    }
    run(700ms);
  }

  [[nodiscard]] const Gallery::Shared& score() const { return client(0).confirmed()->shared; }

  Gallery::Input input;
  Gallery::Entity drawn;  // the target, in the last picture
  bool draws = true;
  bool beams = false;

 private:
  static netcore::testing::MatchOptions at_60_hz(netcore::testing::MatchOptions options) {
    options.players = 1;
    options.lobby.rooms.tick_rate = 60;
    if (!options.relay) options.lobby.rooms.modes = Mode::both;
    return options;
  }
};

constexpr LinkConditions far_link = LinkConditions::even(120ms);
constexpr LinkConditions rough_link = LinkConditions::even(120ms, 0.02, 10ms);

class Shots : public ::testing::TestWithParam<Mode> {};
INSTANTIATE_TEST_SUITE_P(, Shots, ::testing::Values(Mode::frame, Mode::state),
                         [](const auto& mode) { return std::string{name_of(mode.param)}; });

TEST_P(Shots, AnExactAimAtARunningHeadHitsAndOneBesideItMisses) {
  Range range{{.mode = GetParam(), .link = rough_link}};
  range.keep_firing(200);
  EXPECT_EQ(range.score().shots, 200);
  EXPECT_GE(range.score().hits, 198);

  const int hits = range.score().hits;
  range.keep_firing(100, Gallery::head_radius * 3 / 2);
  EXPECT_LE(range.score().hits, hits + 1);
  EXPECT_TRUE(range.all_agree()) << range.all_agree();
}

TEST_P(Shots, ThePredictionJudgesAsTheServerDoes) {
  Range range{{.mode = GetParam(), .link = far_link}};
  range.fire();
  range.run(40ms);
  ASSERT_EQ(range.events(0).size(), 1U);
  EXPECT_TRUE(range.events(0)[0].event.hit);
  EXPECT_EQ(range.world().shared.shots, 0);

  range.keep_firing(30);
  EXPECT_EQ(range.events(0).size(), 31U) << "none was cancelled";
}

TEST_P(Shots, EachKindOfFieldIsRewoundToWhatWasDrawn) {
  Range range{{.mode = GetParam(), .link = far_link}};
  for (int shot = 0; shot < 20; ++shot) {
    const Gallery::Entity drawn = range.drawn;
    range.fire();
    range.run(300ms);
    const Gallery::Entity seen = range.score().last.seen.value();

    // A moment is sent to a 256th of a tick.
    EXPECT_NEAR(seen.clock.to_double(), drawn.clock.to_double(), 1.0 / 256);
    EXPECT_NEAR(seen.place.to_double(), drawn.place.to_double(), 0.001);
    EXPECT_NEAR(seen.bob, drawn.bob, 0.0021);
    EXPECT_NEAR(seen.glow, drawn.glow, 64.0 / 256);
    EXPECT_NEAR((seen.facing - drawn.facing).degrees(), 0, 0.15);
    EXPECT_GT(std::abs((seen.tumble * drawn.tumble.inverse()).quaternion().w), 0.99999);
    EXPECT_EQ(seen.strides, drawn.strides);
  }
}

TEST_P(Shots, ADeathOrATeleportAfterTheMomentThatISawIsNeverCrossed) {
  const std::vector<std::vector<Deed>> fates{
      {Deed::respawn_in_place}, {Deed::leap}, {Deed::die}, {Deed::die, Deed::revive}, {Deed::despawn}};
  for (const std::vector<Deed>& fate : fates) {
    Range range{{.mode = GetParam(), .link = far_link}};
    range.fire();
    for (const Deed deed : fate) {
      range.room().submit(deed);
      range.run(20ms);
    }
    range.run(500ms);
    EXPECT_EQ(range.score().shots, 1);
    EXPECT_FALSE(range.score().last.seen) << "fate " << static_cast<int>(fate.back());

    const bool lives = fate.back() != Deed::die && fate.back() != Deed::despawn;
    range.keep_firing(1);
    EXPECT_EQ(range.score().hits, lives ? 1 : 0) << "its new life, once I have seen it";
  }
}

TEST_P(Shots, NorIsOneInTheVeryTickOfTheShot) {
  for (const Deed deed : {Deed::respawn_in_place, Deed::leap, Deed::die, Deed::despawn}) {
    Range range{{.mode = GetParam(), .link = far_link}};
    range.fire();
    range.client(0).send(deed);
    range.run(500ms);
    EXPECT_EQ(range.score().shots, 1);
    EXPECT_FALSE(range.score().last.seen);
  }
}

TEST_P(Shots, MyOwnEntitiesAreNotRewound) {
  Range range{{.mode = GetParam(), .link = far_link}};
  range.client(0).send(Deed::spawn_mine);
  range.run(1s);
  range.keep_firing(1);
  EXPECT_TRUE(range.score().last.seen);
  EXPECT_EQ(range.score().last.lag, Fixed{});
}

TEST_P(Shots, APressThatArrivesLateKeepsItsMomentAndItsAim) {
  Range range{{.mode = GetParam(), .link = far_link}};
  range.keep_firing(1);
  const Fixed usual_lag = range.score().last.lag;

  range.set_link(0, {.up = {.loss = 1}, .down = far_link.down});
  range.fire();
  range.run(80ms);
  range.set_link(0, far_link);
  range.run(1s);

  EXPECT_GT(range.score().last.lag, usual_lag + Fixed{2});
  EXPECT_EQ(range.score().hits, 2);
}

TEST_P(Shots, AWeaponThatIsHeldDownIsCompensatedToo) {
  Range range{{.mode = GetParam(), .link = far_link}};
  range.beams = true;
  range.run(3s);
  EXPECT_GT(range.score().shots, 150);
  EXPECT_EQ(range.score().hits, range.score().shots);
}

TEST_P(Shots, AClaimOfFiveSecondsAgoGetsTheStatedBound) {
  const auto lag_granted = [](Duration round_trip) {
    Range range{{.mode = GetParam(), .link = LinkConditions::even(round_trip)}};
    range.draws = false;
    range.run(5s);
    range.keep_firing(1);
    return range.score().last.lag.to_double() * 1000 / 60;
  };
  EXPECT_EQ(lag_granted(300ms), 500) << "max_rewind";
  EXPECT_NEAR(lag_granted(40ms), 40 + 200 + 6 * 1000.0 / 60, 12) << "the round trip, 200 ms and six ticks";
}

TEST_P(Shots, TwoPressesInOneTickEachKeepTheirData) {
  Range range{{.mode = GetParam(), .link = far_link}};
  for (const int aim : {1, 2}) range.input.fire.press(Fixed{aim});
  range.run(1s);
  for (const int aim : {3, 4, 5}) range.input.fire.press(Fixed{aim});
  range.run(1s);
  range.cut_link(0, 1s);
  range.run(3s);

  std::vector<int> aims;
  for (const auto& fired : range.events(0)) aims.push_back(fired.event.aim.round());
  EXPECT_THAT(aims, ElementsAre(1, 2, 4, 5)) << "it keeps two, and an outage repeats none";
  EXPECT_EQ(range.score().shots, 4);
}

TEST(Rewind, ForgedMomentsStayWithinTheBound) {
  Range range{{}};
  RawClient forger{range};
  forger.join(Gallery::id);
  Gallery::Input input;
  const auto lag_granted = [&](std::int64_t ticks_ago) {
    input.fire.press({});
    const Tick stamp = range.world().tick() + 3;
    forger.send_packet({.first_input = stamp,
                        .inputs = {detail::pack_bits(detail::saver(input))},
                        .views = {detail::view_time_of(stamp - ticks_ago)}});
    forger.run(200ms);
    return range.world().shared.last.lag;
  };

  EXPECT_EQ(lag_granted(7), Fixed{7});
  for (const int past : {31, 300, 2000}) EXPECT_EQ(lag_granted(past), Fixed{30});
  for (const int future : {0, -1, -2000}) EXPECT_EQ(lag_granted(future), Fixed{1});
  EXPECT_TRUE(range.all_agree());
}

TEST(Rewind, ARelayRoomJudgesAlikeAndKeepsTheGamesBound) {
  Range range{{.mode = Mode::frame, .link = LinkConditions::even(300ms), .relay = true}};
  range.add_spectator(Mode::frame);
  range.watch([&](std::size_t index, Client<Gallery>& client) {
    if (index == 0 && range.draws) range.drawn = *client.view()->find(Gallery::target);
  });
  range.keep_firing(20);
  EXPECT_EQ(range.score().hits, 20);

  range.draws = false;
  range.run(5s);
  range.keep_firing(1);
  EXPECT_EQ(range.score().last.lag, Fixed{30});
  EXPECT_TRUE(range.all_agree()) << range.all_agree();
}

TEST(Rewind, OthersWhoAreDrawnInThePresentAreHitThere) {
  Range range{{.mode = Mode::frame, .link = far_link, .tuning = {.predict_others = true}}};
  range.keep_firing(20);
  EXPECT_EQ(range.score().hits, 20);
  EXPECT_LT(range.score().last.lag, Fixed{4});
}

TEST(Rewind, AKeyframeCarriesTheHistoryToAClientThatJoinsInMidBurst) {
  Range range{{.mode = Mode::frame, .link = far_link}};
  range.watch([&](std::size_t index, Client<Gallery>& client) {
    if (index == 0) range.drawn = *client.view()->find(Gallery::target);
  });
  range.drive([&](std::size_t index, Client<Gallery>& client) {
    if (index == 0) client.set_input({.beam = range.drawn.place});
  });
  range.run(1s);
  ClientOptions late = range.client_options();
  late.base = Base::keyframe;
  const std::size_t joiner = range.add_client(late);
  range.run(2s);

  EXPECT_GT(range.client(joiner).confirmed()->shared.hits, 100);
  EXPECT_TRUE(range.all_agree()) << range.all_agree();
}

TEST(Rewind, ARecoveredRoomAndItsReplayJudgeEveryShotAsTheMatchDid) {
  const test_support::TempDir data;
  Bytes played;
  Tick crashed_at;
  {
    Range range{{.mode = Mode::state, .link = rough_link, .server = {.data_dir = data.path()}}};
    range.beams = true;
    range.run(3s);
    ASSERT_GT(range.world().shared.hits, 100);
    played = to_bytes(range.world().shared);
    crashed_at = range.world().tick();
    range.crash_server();
    range.restart_server();
    ASSERT_EQ(range.world().tick(), crashed_at);
    EXPECT_EQ(to_bytes(range.world().shared), played);

    // The held beam fires on the very next tick, at a moment from before the crash.
    const int shots = range.world().shared.shots;
    ASSERT_TRUE(range.run_until([&] { return range.world().shared.shots > shots; }));
    EXPECT_GT(range.world().shared.last.lag, Fixed{7});
  }

  Replay<Gallery> replay{test_support::replays_in(data.path()).front()};
  const Comparison verified = replay.verify();
  EXPECT_GT(verified.compared, 5);
  EXPECT_FALSE(verified.divergence);
  replay.seek(crashed_at);
  EXPECT_EQ(to_bytes(replay.world().shared), played);
}

TEST(Rewind, PassesTheSyncTest) {
  const auto fire = [](Dice& dice, Gallery::Input& input) { input.fire.press(Fixed::ratio(dice.between(0, 99), 10)); };
  const auto report = netcore::testing::sync_test(Gallery{}, {.input = fire, .match = {.ticks = 80}});
  EXPECT_TRUE(report.passed()) << report;
}

TEST(Rewind, ADamagedHistoryIsRefusedOrHarmless) {
  const CompiledRules rules = make_rules(Gallery{});
  const detail::RoomInfo room{.tick_rate = 10, .settings = to_bytes(None{})};
  const auto beam = detail::pack_bits(detail::saver(Gallery::Input{.beam = Fixed{}}));
  const detail::FrameData shot{.inputs = {{PlayerId{1}, beam}}, .lags = {{PlayerId{1}, 700}}};
  const auto world = detail::first_world(*rules, room);
  world->step({.joins = {{PlayerId{1}}}}, detail::Certainty::confirmed);
  for (int tick = 0; tick < 8; ++tick) world->step(shot, detail::Certainty::confirmed);
  const Bytes saved = detail::save_world(*world);
  world->core().history.reset();

  int refused = 0;
  for (std::size_t bit = detail::save_world(*world).size() * 8; bit < saved.size() * 8; ++bit) {
    Bytes damaged = saved;
    damaged[bit / 8] ^= std::byte{1} << bit % 8;
    try {
      const auto loaded = detail::load_world(*rules, room, damaged);
      loaded->step(shot, detail::Certainty::confirmed);
      EXPECT_EQ(detail::world_in<Gallery>(loaded.get())->shared.shots, 9);
    } catch (const DecodeError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
}

TEST(Rewind, IsOnlyForTheRules) {
  const Range range{{}};
  EXPECT_THROW(static_cast<void>(range.world().as_seen_by(PlayerId{1})), std::logic_error);
}

TEST(Rewind, CostsAGameWithoutItNoBit) {
  detail::ClientPacket packet{.inputs = {detail::Packed{"a", 8}}};
  detail::BitWriter plain;
  write_client_packet(plain, packet, 1);
  packet.views = {std::nullopt};
  detail::BitWriter idle;
  write_client_packet(idle, packet, 1);
  EXPECT_EQ(idle.size(), plain.size());

  const CompiledRules rules = make_rules(Dots{});
  const auto world = detail::first_world(*rules, {.settings = to_bytes(SettingsOf<Dots>{})});
  world->step({.joins = {{PlayerId{1}}}, .lags = {{PlayerId{1}, 700}}}, detail::Certainty::confirmed);
  EXPECT_FALSE(world->core().history);
}

}  // namespace
}  // namespace scenario
