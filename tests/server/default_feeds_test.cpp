// Under default options, no feed carries a secret to those it is not for.
#include "rooms.hpp"
#include "support/files.hpp"

namespace server_test {
namespace {

// Each player has a body and a hand, and the house has a deck.
struct Cards {
  static constexpr GameId id{"cards", 1};
  using Entity = Audience;

  static void step(World<Cards>& /*world*/, const Frame<Cards>& /*frame*/) {}
  static void referee(World<Cards>& world, const Frame<Cards>& frame) {
    if (world.entities().empty()) world.spawn(Audience::nobody);
    for (const auto& join : frame.joins()) {
      for (const Audience kind : {Audience::nearby, Audience::owner}) world.spawn(join.player, kind);
    }
  }
  static Presence presence(const Entity& kind) { return {.sight = 10, .audience = kind}; }
};

// It has no `presence`, and tells its first player each roll of the referee's dice.
struct Whispers {
  static constexpr GameId id{"whispers", 1};
  using Event = int;

  static void step(World<Whispers>& /*world*/, const Frame<Whispers>& /*frame*/) {}
  static void referee(World<Whispers>& world, const Frame<Whispers>& /*frame*/) {
    world.emit_confirmed(world.dice().between(1, 6), {.owner = PlayerId{1}});
  }
};

std::ptrdiff_t count_of(const Client<Cards>& client, Audience kind) {
  return std::ranges::count(client.confirmed()->entities(), kind, &WithId<Audience>::value);
}

TEST(DefaultFeeds, GiveAGameWithSecretsOnlyTheStateFeedHoweverAClientAsks) {
  Match<Cards> match{{.players = 0}};
  const std::size_t plain = match.add_client(ClientOptions{});
  const std::size_t both = match.add_client(Mode::both);
  const std::size_t spectator = match.add_spectator(Mode::automatic);
  ASSERT_TRUE(match.settle());
  EXPECT_TRUE(match.notices<notice::ModeChanged>(plain).empty());
  match.client(plain).set_mode(Mode::frame);
  const std::size_t frames = match.add_client(Mode::frame);
  const std::size_t wisher = match.add_client({{.join = JoinOptions{.room = "own", .wishes = {.modes = Mode::both}}}});
  match.run(1s);

  for (const std::size_t index : {plain, both, spectator}) {
    const Client<Cards>& client = match.client(index);
    EXPECT_EQ(client.mode(), Mode::state);
    EXPECT_EQ(count_of(client, Audience::owner), index == spectator ? 0 : 1);
    EXPECT_EQ(count_of(client, Audience::nobody), 0);
  }
  expect_out(match.client(frames), Reason::mode_forbidden, "only allows state");
  expect_out(match.client(wisher), Reason::mode_forbidden, "only allows state");
  EXPECT_EQ(match.server().stats().frame_bytes, 0U);
}

TEST(DefaultFeeds, KeepTheDiceBehindAPrivateEventFromOthers) {
  Match<Whispers> match{{.players = 1}};
  match.run(1s);
  match.add_client();
  match.run(1s);
  EXPECT_FALSE(match.events(0).empty());
  EXPECT_TRUE(match.events(1).empty());
  EXPECT_EQ(match.server().stats().frame_bytes, 0U);
}

TEST(DefaultFeeds, AreBothForAGameWithoutSecretsAndAClientTakesFrames) {
  Match<Tally> match;
  ASSERT_TRUE(match.settle());
  EXPECT_EQ(std::tuple(match.room().listing().modes, match.client(0).mode()), std::tuple(Mode::both, Mode::frame));
  EXPECT_EQ(match.server().stats().state_bytes, 0U);
}

TEST(DefaultFeeds, AClientThatNamesNoModeChoosesAgainInEachRoom) {
  Match<Tally> match{{.players = 1}};
  match.server().open_room<Tally>("hidden", {.options = RoomOptions{.modes = Mode::state}});
  for (const auto& [room, mode] : {std::pair{"hidden", Mode::state}, {"main", Mode::frame}, {"hidden", Mode::state}}) {
    match.client(0).join({.room = room});
    ASSERT_TRUE(match.settle());
    EXPECT_EQ(match.client(0).mode(), mode);
  }
}

TEST(DefaultFeeds, TheFrameFeedSurvivesARestartOnlyWhereTheHostStillNamesIt) {
  const test_support::TempDir data;
  {
    Match<Cards> named{{.players = 1,
                        .mode = Mode::frame,
                        .lobby = {.rooms = {.modes = Mode::both}},
                        .server = {.data_dir = data.path()}}};
    named.add_client({{.join = JoinOptions{.room = "wished", .wishes = {.modes = Mode::frame}}}});
    ASSERT_TRUE(named.settle());
    EXPECT_EQ(count_of(named.client(0), Audience::nobody), 1);
  }
  Match<Cards> match{{.players = 0, .server = {.data_dir = data.path()}, .seed = 9}};
  match.server().open_room<Cards>("open cards", {.options = RoomOptions{.modes = Mode::both}});
  match.run(100ms);
  match.restart_server();
  for (const char* room : {"main", "wished"}) EXPECT_EQ(match.room(room).listing().modes, Mode::state) << room;
  EXPECT_EQ(match.room("open cards").listing().modes, Mode::both);
}

TEST(DefaultFeeds, TheServerSaysWhichHooksAndFeedsAGameHas) {
  Match<Cards> match{{.players = 0}};
  const ServerEvent& event = match.server_events().at(0);
  EXPECT_EQ(event.kind, ServerEvent::Kind::lobby_opened);
  EXPECT_THAT(event.text, ::testing::ContainsRegex("modes: state; hooks: .*presence.*not found: .*allows"));
}

}  // namespace
}  // namespace server_test
