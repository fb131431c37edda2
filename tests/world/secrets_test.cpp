// What marks a game as having secrets, private fields, and dice.
#include <gmock/gmock.h>

#include "netcore/testing/sync_test.hpp"
#include "wire/packing.hpp"
#include "world/keyframe.hpp"

namespace {

using namespace netcore;
using namespace netcore::detail;

struct Card {
  int face = 0;

  friend bool operator==(Card, Card) = default;
  void serialize(auto& archive) { archive(only_for(Audience::owner, field("face", face))); }
};

struct Gambler {
  int seat = 0;
  int signal = -1;
  std::vector<Card> hand;

  friend bool operator==(const Gambler&, const Gambler&) = default;
  void serialize(auto& archive) { archive(seat, only_for(Audience::team, field("signal", signal, -1, 9)), hand); }
};

Gambler as_sent(const Gambler& gambler, Audience clearance) {
  BitWriter out;
  BitSink sink{out};
  sink.clearance = clearance;
  saver(gambler)(sink);
  BitReader in = out.reader();
  BitSource source{in};
  source.clearance = clearance;
  Gambler result;
  loader(result)(source);
  return result;
}

TEST(PrivateFields, AreLeftAtTheirDefaults) {
  const Gambler gambler{1, 2, {{7}, {8}, {9}}};
  EXPECT_EQ(as_sent(gambler, Audience::owner), gambler);
  EXPECT_EQ(as_sent(gambler, Audience::team), (Gambler{1, 2, {{}, {}, {}}}));
  EXPECT_EQ(as_sent(gambler, Audience::everyone), (Gambler{1, -1, {{}, {}, {}}}));
  EXPECT_EQ(to_bytes(Card{7}), to_bytes(7));
}

TEST(PrivateFields, InAnEventReachOnlyAnAudienceThatMaySeeThem) {
  const auto heard = [](const Presence& where) {
    WorldCore core;
    Gambler blank;
    core.emit(saver(Gambler{1, 2, {{7}}}), slot(blank), where, false);
    return from_bytes<Gambler>(core.events.at(0).payload);
  };
  EXPECT_EQ(heard({.owner = PlayerId{1}}), (Gambler{1, 2, {{7}}}));
  EXPECT_EQ(heard({.team = 1}), (Gambler{1, 2, {{}}}));
  EXPECT_EQ(heard({}), (Gambler{1, -1, {{}}}));
}

TEST(PrivateFields, AreRefusedInSettings) {
  Card settings;
  EXPECT_THAT([&] { unpack_settings(to_bytes(Card{7}), slot(settings)); },
              ::testing::ThrowsMessage<DecodeError>(::testing::HasSubstr("only_for")));
}

// Its only secret lies in a list that starts empty, in an alternative that is not the first.
struct Poker {
  static constexpr GameId id{"poker", 1};
  using Entity = std::variant<int, std::optional<std::vector<Card>>>;
  using Settings = bool;  // whether `step` deals

  static void deal(World<Poker>& world) {
    for (auto& [entity, hand] : world.entities()) hand = std::vector{Card{world.dice(entity).between(1, 52)}};
  }
  static void step(World<Poker>& world, const Frame<Poker>& frame) {
    for (const auto& join : frame.joins()) world.spawn(join.player, {});
    if (world.settings()) deal(world);
  }
  static void referee(World<Poker>& world, const Frame<Poker>& /*frame*/) { deal(world); }
};

template <bool whispers>
struct Party {
  static constexpr GameId id{"party", 1};

  static void step(World<Party>& world, const Frame<Party>& /*frame*/) {
    world.emit({});
    if constexpr (whispers) world.emit_confirmed({}, {.owner = PlayerId{1}});
  }
};

TEST(Secrets, AreKnownBeforeAnyCodeOfTheGameHasRun) {
  EXPECT_TRUE(make_rules(Poker{})->has_secrets());
  EXPECT_TRUE(make_rules(Party<true>{})->has_secrets());
  EXPECT_FALSE(make_rules(Party<false>{})->has_secrets());
}

TEST(Secrets, TheSyncTestFindsOneThatIsRolledInStep) {
  const auto report = [](bool step_deals) {
    return netcore::testing::sync_test(Poker{},
                                       {.input = [](Dice&, None&) {}, .settings = step_deals, .match = {.ticks = 9}});
  };
  EXPECT_FALSE(report(false).guessable_secret);
  EXPECT_THAT(to_string(report(true)), ::testing::HasSubstr("Roll them in `referee`.\n  entity 1.1"));
}

TEST(RefereesDice, FollowTheKeyThroughAKeyframe) {
  const CompiledRules rules = make_rules(Party<false>{});
  const auto roll = [](Simulation& world) {
    world.core().refereeing = true;
    return world.core().dice({PlayerId{3}, 4}).next();
  };
  const auto world = first_world(*rules, {.id = 1});
  // A world with no key, as release 1.0 stored them, rolls as it did then.
  EXPECT_EQ(roll(*world), Dice{world->core().referee_seed}.keyed(0).keyed(0x3'0000'0004).next());
  EXPECT_EQ(roll(*load_world(*rules, {}, save_world(*world))), roll(*world));

  world->core().referee_key = {0x0706050403020100, 0x0f0e0d0c0b0a0908};
  EXPECT_EQ(roll(*load_world(*rules, {}, save_world(*world))), roll(*world));

  // SipHash-2-4 of the bytes 0 to 15, from its authors' test vectors.
  world->core().tick = {0x0706050403020100};
  EXPECT_EQ(world->core().dice({PlayerId{0x0f0e0d0c}, 0x0b0a0908}).next(), Dice{0x3f2acc7f57c29bdb}.next());
}

}  // namespace
