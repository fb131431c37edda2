// A room whose allowed modes change during play.
#include "rooms.hpp"

namespace server_test {
namespace {

class NewModes : public Rooms {
 protected:
  void allow(Mode modes) { match->room().set_options({.modes = modes}); }

  void expect_plays_in(const AnyClient& client, Mode mode) {
    match->run(2s);
    expect_in(client, "default/main");
    EXPECT_EQ(client.mode(), mode);
    EXPECT_EQ(client.stats().frame.phase, includes(mode, Feed::frame) ? FeedPhase::live : FeedPhase::off);
    EXPECT_EQ(client.stats().state.phase, includes(mode, Feed::state) ? FeedPhase::live : FeedPhase::off);
    EXPECT_TRUE(match->all_agree()) << match->all_agree();
  }
};

TEST_F(NewModes, MoveEveryClientToTheOneThatIsLeft) {
  const std::vector<const AnyClient*> clients{&join({}, Mode::frame), &join({}, Mode::state), &join({}, Mode::both)};
  for (const Mode mode : {Mode::state, Mode::frame, Mode::state}) {
    allow(mode);
    for (const AnyClient* client : clients) expect_plays_in(*client, mode);
  }
  EXPECT_THAT(match->notices<notice::ModeChanged>(0).at(0).why, HasSubstr("only allows state"));
  for (const AnyClient* client : clients) EXPECT_EQ(client->stats().reconnects, 0U);
}

TEST_F(NewModes, StopAForbiddenFeedWithoutTheClientsHelp) {
  join();
  match->freeze(0, 900ms);
  allow(Mode::state);
  const std::uint64_t sent = match->server().stats().frame_bytes;
  match->run(800ms);
  EXPECT_EQ(match->server().stats().frame_bytes, sent);
}

TEST_F(NewModes, BoundWhatAClientCanChoose) {
  AnyClient& client = join({}, Mode::state);
  allow(Mode::state);
  match->run(1s);
  client.set_mode(Mode::frame);
  expect_plays_in(client, Mode::state);

  allow(Mode::both);
  match->run(1s);
  client.set_mode(Mode::frame);
  expect_plays_in(client, Mode::frame);
}

TEST_F(NewModes, ThatLastOnlyAMomentLeaveNobodyWithoutAFeed) {
  const AnyClient& client = join();
  allow(Mode::state);
  allow(Mode::both);
  expect_plays_in(client, Mode::state);
}

TEST_F(NewModes, ComeBeforeASwitchThatNeedsThem) {
  const AnyClient& client = join({}, Mode::state);
  allow(Mode::state);
  match->run(1s);
  allow(Mode::both);
  match->room().switch_everyone(Mode::frame);
  expect_plays_in(client, Mode::frame);
  EXPECT_EQ(match->notices<notice::ModeChanged>(0).size(), 1U);
}

TEST_F(NewModes, GiveAPlayerWhoReturnsWithATokenTheRightMainFeedAtOnce) {
  join({}, Mode::state);
  match->crash(0);
  allow(Mode::frame);
  match->restart(0);
  const AnyClient& client = match->client(0);
  ASSERT_TRUE(match->run_until([&] { return client.status() == Status::loading; }));
  EXPECT_EQ(client.main_feed(), Feed::frame);
  expect_plays_in(client, Mode::frame);
}

TEST_F(NewModes, ReachAPlayerAndASpectatorWhoWereAway) {
  const AnyClient& client = join();
  const AnyClient& spectator = match->client(match->add_spectator(Mode::frame));
  match->run(1s);
  match->cut_link(0, 12s);
  match->cut_link(1, 12s);
  match->run(11s);
  allow(Mode::state);
  match->run(2s);
  expect_plays_in(client, Mode::state);
  expect_plays_in(spectator, Mode::state);
  EXPECT_EQ(client.player(), PlayerId{1});
}

TEST_F(NewModes, LeaveEveryonePlayingWhenTheyRaceWithJoinsAndSwitchesOnABadLink) {
  const LinkConditions bad = LinkConditions::even(200ms, 0.1);
  AnyClient& restless = join();
  match->set_link(0, bad);
  Dice dice{7};
  const auto any_mode = [&] { return std::array{Mode::frame, Mode::state, Mode::both}.at(dice.next() % 3); };
  for (int round = 0; round < 12; ++round) {
    match->set_link(match->add_client(Mode::both), bad);
    for (int change = 0; change < 15; ++change) {
      allow(any_mode());
      restless.set_mode(any_mode());
      match->run(std::chrono::milliseconds{dice.next() % 300});
    }
    match->run(3s);
    const Mode allowed = match->room().options().modes;
    for (std::size_t index = 0; index < match->size(); ++index) {
      const AnyClient& client = match->client(index);
      expect_plays_in(client, allowed == Mode::both ? client.mode() : allowed);
    }
  }
}

}  // namespace
}  // namespace server_test
