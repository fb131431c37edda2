// Joining, leaving, coming back and switching feeds.
#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "dots.hpp"
#include "raw_client.hpp"

namespace scenario {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr std::size_t long_history = 400'000;

std::vector<Player> roster_of(const World<Dots>& world) { return {world.players().begin(), world.players().end()}; }

std::size_t add_by_history(DotMatch& match, bool spectator = false) {
  ClientOptions options = match.client_options();
  options.base = Base::history;
  if (spectator) options.join->names.clear();
  return match.add_client(options, LinkConditions::even(300ms));
}

bool downloads_half(DotMatch& match, std::size_t index) {
  const FeedStats& feed = match.client(index).stats().frame;
  return match.run_until([&] { return feed.bytes_received > long_history / 2; }) && feed.phase != FeedPhase::live;
}

IN_EACH_FEED(Joining);

TEST_P(Joining, OnTheTickThatAnotherLeavesKeepsEveryRosterTheSame) {
  DotMatch match{{.players = 3, .mode = GetParam(), .link = fair_link, .picture = 2ms}};
  const std::size_t joiner = match.add_client(ClientOptions{.mode = GetParam(), .join = std::nullopt});
  match.run(1s);
  std::map<Tick, std::vector<Player>> rosters;
  match.serve([&](Server&) { rosters[match.world().tick()] = roster_of(match.world()); });
  match.run(1s);
  int compared = 0;
  match.watch([&](std::size_t, Client<Dots>& client) {
    if (!client.confirmed() || client.status() != Status::playing) return;
    EXPECT_EQ(roster_of(*client.confirmed()), rosters.at(client.confirmed()->tick()));
    ++compared;
  });

  const Tick before = match.world().tick();
  ASSERT_TRUE(match.run_until([&] { return match.world().tick() > before; }));
  match.run(10ms);
  match.client(0).leave();
  match.client(joiner).join({});
  match.run(1s);

  for (const auto& [tick, roster] : rosters) EXPECT_EQ(roster.size(), 3U) << "the two were on different ticks";
  EXPECT_EQ(match.world().players().back().id, match.client(joiner).player());
  EXPECT_GT(compared, 100);
  EXPECT_TRUE(holds(match.all_agree()));
}

TEST_P(Joining, WhileAKeyIsHeldShowsThatDotWalkingOn) {
  DotMatch match{{.players = 1, .mode = GetParam(), .link = fair_link}};
  const EntityId walker = dot_of(match.client(0).player());
  match.order(Order::place, walker, -9);
  match.keys(0).move = 1;
  match.run(300ms);

  ClientOptions options = match.client_options();
  options.base = Base::keyframe;
  const std::size_t joiner = match.add_client(options);
  ASSERT_TRUE(holds(match.settle()));
  ASSERT_TRUE(match.seen_by(joiner, walker));
  const double first = match.seen_by(joiner, walker)->x.to_double();
  match.run(1s);

  EXPECT_NEAR(match.seen_by(joiner, walker)->x.to_double() - first, Dots::speed, 0.3);
}

TEST_P(Joining, AfterACrashTheTokenGivesTheSameDotBack) {
  for (const Base base : {Base::cheapest, Base::history, Base::keyframe}) {
    DotMatch match{{.mode = GetParam(), .link = LinkConditions::even(100ms, 0.05)}};
    const PlayerId player = match.client(0).player();
    match.order(Order::paint, dot_of(player), 7);
    match.crash(0);
    const std::uint64_t others_ticks = match.client(1).stats().of(match.client(1).main_feed()).ticks_confirmed;
    match.run(base == Base::keyframe ? 200ms : 7s);
    EXPECT_EQ(match.world().player(player)->connected, base == Base::keyframe);

    match.restart(0, base);
    ASSERT_TRUE(holds(match.settle()));

    EXPECT_EQ(match.client(0).player(), player);
    EXPECT_EQ(match.dot(0).colour, 7U);
    EXPECT_EQ(match.world().players().size(), 2U);
    EXPECT_GT(match.client(1).stats().of(match.client(1).main_feed()).ticks_confirmed, others_ticks);
    EXPECT_EQ(match.client(1).stats().reconnects, 0U);
  }
}

TEST_P(Joining, AnOldTokenInANewRoomOfTheSameNameDisplacesNobody) {
  DotMatch match{{.players = 1, .mode = GetParam(), .lobby = {.rooms = {.seat_expiry = 1s, .room_expiry = 1s}}}};
  const PlayerId old_player = match.client(0).player();
  match.crash(0);
  ASSERT_TRUE(match.run_until([&] { return match.server().stats().rooms == 0; }));
  const std::size_t newcomer = match.add_client();
  ASSERT_TRUE(holds(match.settle()));
  ASSERT_EQ(match.client(newcomer).player(), old_player);

  match.restart(0);
  ASSERT_TRUE(holds(match.settle()));

  EXPECT_NE(match.client(0).player(), old_player);
  EXPECT_FALSE(match.notices<notice::Joined>(0).back().same_seats);
  EXPECT_TRUE(match.notices<notice::Out>(newcomer).empty());
}

TEST_P(Joining, AStrangerWithMyNameAndAlmostMyTokenGetsAnotherSeat) {
  DotMatch match{{.players = 1, .mode = GetParam()}};
  const std::string token = match.client(0).tokens().front();
  std::string forged = token;
  forged.back() = forged.back() == '0' ? '1' : '0';

  for (const std::string& attempt : {std::string{}, std::string{"1"}, token.substr(0, token.size() / 2), forged}) {
    ClientOptions options = match.client_options();
    options.join->names = {match.world().players().front().name};
    options.join->tokens = {attempt};
    const std::size_t stranger = match.add_client(options);
    ASSERT_TRUE(holds(match.settle()));
    EXPECT_NE(match.client(stranger).player(), match.client(0).player());
  }
  EXPECT_TRUE(match.notices<notice::Out>(0).empty());
  EXPECT_EQ(match.client(0).stats().reconnects, 0U);
}

TEST_P(Joining, ALinkThatDiesWithAKeyDownStopsTheDotEverywhere) {
  DotMatch match{{.mode = GetParam(), .link = fair_link}};
  const EntityId walker = dot_of(match.client(0).player());
  match.keys(0).move = 1;
  match.run(500ms);

  match.cut_link(0, 1min);
  const double at_cut = match.dot(0).x.to_double();
  match.run(2s);

  // A quarter of a second, and the inputs that had arrived early.
  EXPECT_LE(match.dot(0).x.to_double() - at_cut, Dots::speed * 0.35);
  EXPECT_EQ(match.dot(0).step, Fixed{});
  EXPECT_EQ(match.seen_by(1, walker)->x, match.dot(0).x);
  EXPECT_NEAR(match.client(1).view()->find(walker)->x.to_double(), match.dot(0).x.to_double(), 0.01);
}

TEST_P(Joining, SwitchingAgainBeforeTheLastSwitchEndsInTheLastMode) {
  DotMatch match{{.players = 1, .mode = GetParam(), .link = LinkConditions::even(100ms, 0.1, 20ms)}};
  match.watch([](std::size_t, Client<Dots>& client) { ASSERT_NE(client.view(), nullptr); });
  Dice dice{5};
  for (int round = 0; round < 12; ++round) {
    Mode last{};
    for (int change = 0; change < 4; ++change) {
      last = static_cast<Mode>(dice.between(0, 2));
      match.client(0).set_mode(last);
      match.run(1ms * dice.between(0, 130));
    }
    ASSERT_TRUE(holds(match.settle()));
    EXPECT_EQ(match.client(0).mode(), last);

    match.run(1s);
    const ServerStats before = match.server().stats();
    match.run(200ms);
    EXPECT_EQ(match.server().stats().frame_bytes > before.frame_bytes, includes(last, Feed::frame));
    EXPECT_EQ(match.server().stats().state_bytes > before.state_bytes, includes(last, Feed::state));
  }
  EXPECT_EQ(match.client(0).stats().reconnects, 0U);
}

TEST_P(Joining, ARestartedServerWithNoJournalGivesNewSeats) {
  DotMatch match{{.mode = GetParam(), .link = fair_link}};
  match.run(3s);
  match.restart_server();
  match.run(1500ms);

  EXPECT_TRUE(holds(match.settle()));
  EXPECT_FALSE(match.notices<notice::Joined>(0).back().same_seats);
  EXPECT_EQ(match.client(0).stats().desyncs, 0U);
}

TEST(Refusal, ItsReasonArrivesAtTwentyPercentLoss) {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    DotMatch match{{.link = LinkConditions::even(100ms, 0.2), .lobby = {.rooms = {.size = 2}}, .seed = seed}};
    const auto reason_of = [&](std::size_t index) {
      EXPECT_TRUE(match.run_until([&] { return match.client(index).why_out().has_value(); })) << "seed " << seed;
      return match.client(index).why_out().value_or(notice::Out{});
    };

    EXPECT_EQ(reason_of(match.add_client()).reason, Reason::room_full) << "seed " << seed;
    match.room().kick(match.client(0).player(), "be nice");
    EXPECT_EQ(reason_of(0).text, "be nice") << "seed " << seed;
    match.server().stop("back at noon");
    EXPECT_EQ(reason_of(1).text, "back at noon") << "seed " << seed;
  }
}

TEST(Refusal, AKickDuringAnOutageIsToldWhenTheLinkReturns) {
  for (const Duration before_the_kick : {0s, 6s}) {
    DotMatch match{{.link = fair_link}};
    match.cut_link(0, 10s);
    match.run(before_the_kick);
    match.room().kick(match.client(0).player(), "be nice");
    match.run(12s);

    EXPECT_EQ(match.client(0).why_out().value_or(notice::Out{}).text, "be nice");
    EXPECT_EQ(match.world().players().size(), 1U);
    match.client(0).rejoin();
    EXPECT_TRUE(holds(match.settle()));
  }
}

TEST(Refusal, AMismatchNamesBothVersions) {
  DotMatch match{{.players = 1}};
  const auto answer_to = [&](GameId game, std::uint8_t protocol) {
    RawClient other{match};
    other.join(game, protocol);
    EXPECT_TRUE(other.goodbye && other.goodbye->reason == Reason::version_mismatch);
    return other.goodbye ? other.goodbye->text : "";
  };
  constexpr std::uint8_t protocol = detail::protocol_version;

  EXPECT_THAT(answer_to({"dots", 4}, protocol), AllOf(HasSubstr("version 3"), HasSubstr("version 4")));
  EXPECT_THAT(answer_to({"chess", 3}, protocol), AllOf(HasSubstr("dots"), HasSubstr("chess")));
  EXPECT_THAT(answer_to(Dots::id, 99),
              AllOf(HasSubstr("version " + std::to_string(protocol)), HasSubstr("version 99")));
  EXPECT_EQ(match.world().players().size(), 1U);
}

TEST(History, AJoinCompletesThoughTheLastPlayerLeavesMeanwhile) {
  for (const bool spectator : {false, true}) {
    DotMatch match{{.players = 1, .lobby = {.rooms = {.room_expiry = 100ms}}}};
    match.add_history(long_history);
    const std::size_t joiner = add_by_history(match, spectator);
    ASSERT_TRUE(downloads_half(match, joiner));

    match.client(0).leave();

    EXPECT_TRUE(holds(match.settle()));
    EXPECT_GT(match.client(joiner).stats().frame.bytes_received, long_history);
    EXPECT_EQ(match.notices<notice::Joined>(joiner).size(), 1U);
  }
}

TEST(History, ATransferThatIsCutResumesAndTheOthersNeverNotice) {
  DotMatch match{{.players = 1}};
  match.add_history(long_history);
  const std::size_t joiner = add_by_history(match);
  std::int64_t furthest_behind = 0;
  match.watch([&](std::size_t index, Client<Dots>& client) {
    if (index == 0) furthest_behind = std::max(furthest_behind, match.world().tick() - client.confirmed()->tick());
  });
  ASSERT_TRUE(downloads_half(match, joiner));

  match.cut_link(joiner, 7s);
  match.run(7s);

  EXPECT_TRUE(holds(match.settle()));
  EXPECT_GE(match.client(joiner).stats().reconnects, 1U);
  EXPECT_GT(match.client(joiner).stats().frame.bytes_received, long_history);
  EXPECT_LT(match.client(joiner).stats().frame.bytes_received, long_history * 11 / 10);
  EXPECT_LE(furthest_behind, 1);
}

TEST(History, AClientThatStillHasItsWorldIsSentOnlyWhatItMissed) {
  DotMatch match{{.link = fair_link}};
  for (int dot = 0; dot < 2000; ++dot) match.order(Order::spawn, {}, dot);
  match.add_history(20'000);
  const FeedStats before = match.client(0).stats().frame;
  const std::size_t keyframe_size = match.room().save().size();

  match.cut_link(0, 7s);
  match.run(7s);
  ASSERT_TRUE(holds(match.settle()));

  const FeedStats& after = match.client(0).stats().frame;
  EXPECT_GE(match.client(0).stats().reconnects, 1U);
  EXPECT_LT(after.bytes_received - before.bytes_received, keyframe_size / 4);
  EXPECT_EQ(after.ticks_confirmed - before.ticks_confirmed,
            static_cast<std::uint64_t>(after.confirmed - before.confirmed));
}

TEST(History, PastTheLogsLimitMemoryStaysAndJoinsStartFromAKeyframe) {
  constexpr std::size_t limit = 64 << 10;
  DotMatch match{{.players = 1, .server = {.limits = {.log_memory = limit}}}};
  std::size_t most = 0;
  match.serve([&](Server& server) { most = std::max(most, server.stats().log_bytes); });
  match.add_history(long_history);

  const std::size_t joiner = add_by_history(match);

  EXPECT_TRUE(holds(match.settle()));
  EXPECT_GT(most, limit / 2);
  EXPECT_LE(most, limit);
  EXPECT_LT(match.client(joiner).stats().frame.bytes_received, 2000U);
}

IN_EACH_FEED(Spectator);

TEST_P(Spectator, HoldsNoSeatAndStaysInStepWithoutAnInput) {
  DotMatch match{{.link = fair_link}};
  match.run(2s);
  const std::size_t spectator = match.add_spectator(GetParam());
  match.keys(0).move = 1;
  match.run(20s);

  EXPECT_TRUE(holds(match.all_agree()));
  EXPECT_EQ(match.world().players().size(), 2U);
  EXPECT_EQ(match.server().stats().spectators, 1);
  EXPECT_EQ(match.client(spectator).stats().reconnects, 0U);
  EXPECT_TRUE(match.client(spectator).view()->find(dot_of(PlayerId{1})));
}

TEST_P(Spectator, ASlowOneHoldsUpNobodyEvenInARoomThatWaits) {
  DotMatch match{{.link = fair_link, .lobby = {.rooms = {.input_wait = 1s}}}};
  const std::size_t spectator = match.add_spectator(GetParam());
  match.run(3s);
  const Tick before = match.world().tick();

  match.set_link(spectator, LinkConditions::even(800ms, 0.5));
  match.set_picture(spectator, 700ms);
  match.run(10s);

  EXPECT_NEAR(static_cast<double>(match.world().tick() - before), 200, 1);
  EXPECT_LE(match.world().tick() - match.client(0).confirmed()->tick(), 2);
  EXPECT_TRUE(holds(match.never_disagreed()));
}

TEST(StateSpectator, SeesWhatThePlayerItFollowsSees) {
  DotMatch match{{.link = fair_link}};
  const PlayerId near = match.client(0).player();
  const PlayerId far = match.client(1).player();
  match.order(Order::place, dot_of(far), 100);
  const std::size_t spectator = match.add_spectator(Mode::state);

  for (const PlayerId followed : {far, near, far}) {
    match.client(spectator).follow(followed);
    match.run(1s);
    EXPECT_TRUE(match.seen_by(spectator, dot_of(followed)));
    EXPECT_FALSE(match.seen_by(spectator, dot_of(followed == far ? near : far)));
  }
  EXPECT_TRUE(holds(match.all_agree()));
}

}  // namespace
}  // namespace scenario
