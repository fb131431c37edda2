// What a client holds and draws: sight, deltas, smoothing, and desyncs.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "dots.hpp"
#include "netcore/testing/soak.hpp"
#include "wire/bulk.hpp"
#include "wire/messages.hpp"

namespace scenario {
namespace {

constexpr EntityId thing = stray(1);
constexpr LinkConditions deaf_server{.up = {.loss = 1}, .down = fair_link.down};
constexpr LinkConditions deaf_client{.up = fair_link.up, .down = {.loss = 1}};

class WithAThing : public DotMatch {
 public:
  explicit WithAThing(Mode mode, int tick_rate = 20)
      : DotMatch{{.players = 1, .mode = mode, .link = fair_link, .lobby = {.rooms = {.tick_rate = tick_rate}}}} {
    order(Order::spawn, {}, 5);
    run(1s);
    EXPECT_TRUE(seen_by(0, thing));
  }

  // Where a dot is drawn from now on, in each picture that has it.
  void film(EntityId id) {
    watch([this, id](std::size_t /*index*/, Client<Dots>& player) {
      if (const Dot* drawn = player.view()->find(id)) places.push_back(drawn->x.to_double());
    });
  }

  [[nodiscard]] bool only_drawn_at(double one, double other) const {
    return std::ranges::all_of(places,
                               [&](double x) { return std::min(std::abs(x - one), std::abs(x - other)) < 0.01; });
  }

  std::vector<double> places;
};

TEST(Sight, AThingThatLeavesChangesAndReturnsAppearsAsItIsWithoutSliding) {
  WithAThing match{Mode::state};
  match.film(thing);
  match.order(Order::place, thing, 50);
  match.run(1s);
  EXPECT_FALSE(match.seen_by(0, thing));
  EXPECT_FALSE(match.client(0).view()->find(thing));

  match.order(Order::paint, thing, 9);
  match.order(Order::place, thing, 7);
  match.run(1s);

  EXPECT_EQ(match.seen_by(0, thing)->colour, 9U);
  EXPECT_NEAR(match.places.back(), 7, 0.01);
  EXPECT_TRUE(match.only_drawn_at(5, 7));
}

TEST(Sight, AThingThatLeavesAndReturnsBetweenTwoAcknowledgementsIsThereOnce) {
  for (const LinkConditions& outage : {deaf_server, deaf_client}) {
    WithAThing match{Mode::state};
    match.set_link(0, outage);
    for (const int place : {50, 6, 50, 4}) {
      match.order(Order::place, thing, place);
      match.run(150ms);
    }
    match.set_link(0, fair_link);
    match.run(1s);

    EXPECT_EQ(std::ranges::count(match.client(0).confirmed()->entities(), thing, &WithId<Dot>::id), 1);
    EXPECT_TRUE(holds(match.all_agree()));
  }
}

TEST(Sight, ThingsEnterAtTheRadiusAndLeaveAtFifteenPercentMore) {
  WithAThing match{Mode::state};
  for (const auto& [place, seen] : {std::pair{11, true}, {12, false}, {11, false}, {10, true}, {-11, true}}) {
    match.order(Order::place, thing, place);
    match.run(300ms);
    EXPECT_EQ(match.seen_by(0, thing) != nullptr, seen) << "at " << place;
  }
}

IN_EACH_FEED(Worlds);

TEST_P(Worlds, ALostRemovalLeavesNoGhost) {
  WithAThing match{GetParam()};
  match.set_link(0, deaf_server);
  match.order(Order::spawn, {}, 6);
  match.run(200ms);
  ASSERT_TRUE(match.seen_by(0, stray(2)));

  match.set_link(0, deaf_client);
  match.order(Order::remove, thing);
  match.order(Order::remove, stray(2));
  match.run(300ms);
  match.set_link(0, fair_link);
  match.run(1s);

  EXPECT_EQ(match.client(0).confirmed()->entities().size(), 1U);
  EXPECT_EQ(match.client(0).view()->entities().size(), 1U);
}

TEST_P(Worlds, AFieldThatChangesAndChangesBackEndsTrue) {
  WithAThing match{GetParam()};
  match.set_link(0, deaf_server);
  match.order(Order::paint, thing, 9);
  match.run(200ms);
  ASSERT_EQ(match.seen_by(0, thing)->colour, 9U);

  match.set_link(0, {.up = {.loss = 1}, .down = {.loss = 1}});
  match.order(Order::paint, thing, 0);
  match.run(200ms);
  match.set_link(0, fair_link);
  match.run(1s);

  EXPECT_EQ(match.seen_by(0, thing)->colour, 0U);
  EXPECT_TRUE(holds(match.all_agree()));
}

TEST_P(Worlds, AtSixtyHertzABaseThatTakesASecondToBeAcknowledgedIsTheOnlyOne) {
  DotMatch match{{.players = 1, .lobby = {.rooms = {.tick_rate = 60}}}};
  ClientOptions options = match.client_options();
  options.mode = GetParam();
  const std::size_t slow = match.add_client(options, LinkConditions::even(1s));
  detail::BulkJoiner joiner;
  int bases = 0;
  match.intercept(slow, [&](Channel channel, Bytes& piece) {
    const auto whole = channel == Channel::history ? joiner.add(piece) : std::nullopt;
    if (whole && !std::holds_alternative<detail::msg::Welcome>(detail::decode_bulk_message(*whole))) ++bases;
  });
  match.run(12s);

  EXPECT_TRUE(holds(match.all_agree()));
  EXPECT_EQ(bases, 1);
}

TEST_P(Worlds, ATeleportSnaps) {
  for (const bool mine : {false, true}) {
    WithAThing match{GetParam()};
    const EntityId dot = mine ? dot_of(match.client(0).player()) : thing;
    match.film(dot);
    match.order(Order::place, dot, -4);
    match.run(1s);

    EXPECT_NEAR(match.places.back(), -4, 0.01);
    EXPECT_TRUE(match.only_drawn_at(mine ? 0 : 5, -4)) << (mine ? "my dot" : "another");
  }
}

TEST_P(Worlds, ASmallCorrectionOfMyDotFadesOut) {
  WithAThing match{GetParam()};
  const EntityId mine = dot_of(match.client(0).player());
  match.film(mine);
  match.order(Order::place, mine, 1);
  match.run(1500ms);

  for (std::size_t picture = 1; picture < match.places.size(); ++picture) {
    ASSERT_LT(std::abs(match.places[picture] - match.places[picture - 1]), 0.25);
  }
  EXPECT_NEAR(match.places.back(), 1, 0.01);
}

TEST_P(Worlds, AThingThatStoodStillForAMinuteStartsSmoothlyAndOnTime) {
  WithAThing match{GetParam()};
  match.run(1min);
  match.film(thing);
  match.order(Order::push, thing, -Dots::speed);
  match.run(1s);

  constexpr double per_picture = Dots::speed * 0.008;
  for (std::size_t picture = 1; picture < match.places.size(); ++picture) {
    const double moved = match.places[picture - 1] - match.places[picture];
    ASSERT_GE(moved, 0);
    ASSERT_LE(moved, per_picture * 1.2);
  }
  // Half a round trip, and a buffer of at most three ticks.
  EXPECT_LE(match.places.back() - match.world().find(thing)->x.to_double(), Dots::speed * 0.2);
}

TEST(Crowd, ThatOverflowsADatagramIsKeptFreshInTurnAndMyDotAlways) {
  constexpr int crowd = 600;
  DotMatch match{{.players = 1, .mode = Mode::state, .link = LinkConditions::even(100ms, 0.05)}};
  const EntityId mine = dot_of(match.client(0).player());
  match.order(Order::spawn_crowd, {}, crowd);
  match.run(1s);

  std::map<EntityId, Tick> refreshed;
  std::int64_t longest_wait = 0;
  Tick seen;
  match.watch([&](std::size_t, Client<Dots>& client) {
    const Tick tick = client.confirmed()->tick();
    if (std::exchange(seen, tick) == tick) return;
    EXPECT_FALSE(client.is_stale(mine));
    for (const auto& row : client.confirmed()->entities()) {
      Tick& last = refreshed.try_emplace(row.id, tick).first->second;
      longest_wait = std::max(longest_wait, tick - last);
      if (!client.is_stale(row.id)) last = tick;
    }
  });
  for (int turn = 0; turn < 10; ++turn) {
    match.keys(0).move = turn % 2 == 0 ? 1 : -1;
    match.run(300ms);
  }

  EXPECT_EQ(match.client(0).confirmed()->entities().size(), crowd + 1U);
  EXPECT_GT(longest_wait, 1);
  EXPECT_LE(longest_wait, 20);
  EXPECT_TRUE(holds(match.all_agree()));
}

TEST(Crowd, HidesNoTurnThatFellBeforeTheBaseline) {
  DotMatch match{{.players = 1, .mode = Mode::state, .link = fair_link}};
  match.order(Order::spawn, {}, 0);
  match.order(Order::spawn_crowd, {}, 600);
  match.run(1s);
  for (int turn = 0; turn < 3; ++turn) {
    match.order(Order::turn, stray(1), turn % 2 == 0 ? 1 : -1);
    match.run(530ms);
  }
  EXPECT_EQ(match.client(0).stats().malformed, 0U);
  EXPECT_TRUE(holds(match.all_agree()));
}

TEST(Crowd, ThatComesAndGoesSurvivesTheSoak) {
  Dice dice{1};
  const auto stir = [&dice](Server& server) {
    std::optional<RoomHandle<Dots>> room = server.room<Dots>("main");
    if (!room || !dice.one_in(10)) return;
    const auto dots = room->world().entities();
    if (dots.size() < 300) return room->submit({Order::spawn_crowd, {}, 40});
    for (const Order order : {Order::remove, Order::place, Order::place, Order::push, Order::turn}) {
      const EntityId dot = dots[dice.next() % dots.size()].id;
      if (!dot.spawner) room->submit({order, dot, dice.between(-15, 15)});
    }
  };
  const auto walk = [](Dice& keys, Dots::Input& input) { input.move = keys.between(-1, 1); };

  for (std::uint64_t seed = 1; seed <= 2; ++seed) {
    const SoakReport report = soak(
        Dots{}, {.input = walk, .match = {.clients = 3, .length = 15s, .tick_rates = {20}, .program = stir}}, seed);
    EXPECT_TRUE(report.passed()) << report;
  }
}

// Its client takes a turn for a malformed snapshot, which shows whether one was sent.
struct DotsWithNoTurns : Dots {
  static constexpr bool send_turns = false;
};

TEST(Turns, OutOfSightAreNotToldToOneWhoWithholdsAcknowledgements) {
  const auto is_told = [](Duration until_the_turn) {
    Match<Dots> match{{.players = 0}};
    match.server().open_room<Dots>("main");
    match.room().submit({Order::spawn, {}, 4});
    match.run(100ms);
    match.room().submit({Order::push, stray(1), Dots::speed});
    const ClientOptions options{.address = to_string(match.server().address()), .mode = Mode::state, .encrypt = false};
    std::unique_ptr<Transport> transport = match.network().open();
    const Address address = transport->local_address();
    Client<DotsWithNoTurns> client{options, {}, std::move(transport)};
    match.serve([&](Server& /*server*/) { client.update(match.now()); });
    match.run(500ms);
    EXPECT_NE(client.confirmed()->find(stray(1)), nullptr);

    match.network().set_conditions(address, {.up = {.loss = 1}});
    match.run(until_the_turn);
    match.room().submit({Order::turn, stray(1), -Dots::speed});
    match.run(900ms);
    return client.stats().malformed > 0;
  };
  EXPECT_TRUE(is_told(200ms));
  EXPECT_FALSE(is_told(1300ms));
}

// Its `coast` runs off the dial, and only `step` goes round.
struct Clocks {
  static constexpr GameId id{"clocks", 1};

  struct Entity {
    int hour = 0;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(field("hour", hour, 0, 11));
    }
  };

  static void step(World<Clocks>& world, const Frame<Clocks>& frame) {
    for (const auto& join : frame.joins()) world.spawn(join.player, {});
    for (auto& row : world.entities()) row.value.hour = (row.value.hour + 1) % 12;
  }
  static void coast(Entity& clock) { ++clock.hour; }
};

TEST(Coasting, OutOfAFieldsRangeHarmsNobody) {
  Match<Clocks> match{{.players = 1, .mode = Mode::state, .link = LinkConditions::even(200ms)}};
  match.run(5s);
  EXPECT_EQ(match.client(0).stats().malformed, 0U);
  EXPECT_TRUE(holds(match.all_agree()));
}

TEST(Desync, IsNeverReportedForHeavyRollbackOnACorrectGame) {
  DotMatch match{{.players = 3, .link = LinkConditions::even(400ms, 0.2, 80ms), .tuning = {.predict_others = true}}};
  Dice dice{7};
  int deepest = 0;
  for (int turn = 0; turn < 150; ++turn) {
    match.keys(dice.next() % 3).move = dice.between(-1, 1);
    match.run(70ms);
    deepest = std::max(deepest, match.client(0).stats().frame.rollback_depth);
  }

  EXPECT_GE(deepest, 8);
  EXPECT_EQ(match.server().stats().desyncs + match.client(0).stats().desyncs, 0U);
  EXPECT_TRUE(holds(match.never_disagreed()));
}

TEST(Desync, IsFoundNamedAndRepairedWithinTwoSecondsWhileOthersPlayOn) {
  for (const int tick_rate : {10, 20, 60}) {
    DotMatch match{{.link = fair_link, .lobby = {.rooms = {.tick_rate = tick_rate}}}};
    match.keys(1).move = 1;
    match.run(1s);

    match.corrupt(0);
    ASSERT_FALSE(match.all_agree());
    match.run(2s);

    EXPECT_TRUE(holds(match.all_agree()));
    const auto reports = match.notices<notice::Desync>(0);
    ASSERT_EQ(reports.size(), 1U);
    ASSERT_EQ(reports.front().differences.size(), 1U);
    EXPECT_THAT(to_string(reports.front().differences.front()),
                ::testing::ContainsRegex("^entity .\\.1 x: .* against "));
    EXPECT_EQ(match.client(1).stats().desyncs + match.client(1).stats().reconnects, 0U);
    EXPECT_EQ(match.server().stats().desyncs, 1U);
  }
}

TEST(Desync, IsStillNamedWhenThePacketsWithTheNextHashAreLost) {
  DotMatch match{{.link = fair_link}};
  match.corrupt(0);
  match.set_link(0, deaf_client);
  match.run(700ms);
  match.set_link(0, fair_link);
  match.run(2s);

  EXPECT_TRUE(holds(match.all_agree()));
  ASSERT_EQ(match.notices<notice::Desync>(0).size(), 1U);
  EXPECT_FALSE(match.notices<notice::Desync>(0).front().differences.empty());
}

TEST(Desync, ThatKeepsComingMovesTheClientToStateSync) {
  DotMatch match{{.link = fair_link}};
  for (int round = 0; round < 10 && match.client(0).mode() == Mode::frame; ++round) {
    match.corrupt(0);
    match.run(2500ms);
  }

  EXPECT_TRUE(holds(match.settle()));
  ASSERT_EQ(match.notices<notice::ModeChanged>(0).size(), 1U);
  EXPECT_EQ(match.client(0).mode(), Mode::state);
}

TEST(Fixture, SaysWhichFieldDisagreedEvenAfterItWasRepaired) {
  DotMatch match{{.link = fair_link}};
  match.client(1).corrupt_world();
  match.run(3s);

  EXPECT_THAT(match.all_agree().fault,
              ::testing::ContainsRegex("^client 1: its frame feed at tick .*: entity .\\.1 x"));
}

TEST(Fixture, IsUnchangedByALinkThatItRefuses) {
  Match<Dots> match{{.players = 1}};
  const LinkConditions impossible = LinkConditions::even(100ms, 5);
  EXPECT_THROW(match.add_client({}, impossible), std::invalid_argument);
  EXPECT_EQ(match.size(), 1U);
  EXPECT_THROW(match.set_link(0, impossible), std::invalid_argument);
  match.cut_link(0, 100ms);
  match.run(2s);
  EXPECT_EQ(match.client(0).status(), Status::playing);
}

TEST(Fixture, SaysWhoIsNotPlaying) {
  DotMatch match{{.link = fair_link}};
  match.cut_link(1, 1min);
  match.run(3s);

  EXPECT_EQ(match.all_agree().fault, "client 1: it is reconnecting");
}

// The core cases again, encrypted, on real sockets and in real time.
IN_EACH_FEED(RealEnet);

TEST_P(RealEnet, PlaysSwitchesReconnectsAndRestarts) {
  constexpr Duration patience = 30s;
  constexpr LinkFaults faults{.delay = 15ms, .jitter = 5ms, .loss = 0.05, .duplication = 0.05};
  DotMatch match{{.mode = GetParam(), .link = {faults, faults}, .encrypt = true, .network = Network::loopback}};
  const PlayerId player = match.client(0).player();
  std::uint32_t taps = 0;
  const auto plays_on = [&] {
    EXPECT_TRUE(holds(match.settle(patience)));
    match.keys(0).tap.press();
    ++taps;
    return match.run_until([&] { return match.seen_by(1, dot_of(player))->taps == taps; }, patience) &&
           match.client(0).player() == player;
  };
  ASSERT_TRUE(plays_on());

  match.client(0).set_mode(GetParam() == Mode::frame ? Mode::state : Mode::frame);
  ASSERT_TRUE(plays_on());

  match.client(0).set_mode(GetParam());
  match.cut_link(0, 1h);
  match.client(0).send({.amount = 1});
  ASSERT_TRUE(match.run_until([&] { return match.client(0).status() == Status::reconnecting; }, patience));
  match.cut_link(0, {});
  ASSERT_TRUE(match.run_until([&] { return match.notices<notice::CommandDone>(0).size() == 1; }, patience));
  ASSERT_TRUE(plays_on());

  match.restart(0, Base::history);
  ASSERT_TRUE(plays_on());

  match.server().stop("closing time");
  ASSERT_TRUE(match.run_until([&] { return match.client(1).status() == Status::ended; }, patience));
  EXPECT_EQ(match.client(1).why_out()->text, "closing time");
  EXPECT_TRUE(holds(match.never_disagreed()));
}

}  // namespace
}  // namespace scenario
