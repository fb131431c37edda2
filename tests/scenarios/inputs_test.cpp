// Frames, inputs, commands and events on links that lose, double and delay them, and from clients that lie.
#include <algorithm>
#include <numeric>

#include "dots.hpp"
#include "raw_client.hpp"

namespace scenario {
namespace {

using EventKind = Dots::Event::Kind;

constexpr LinkFaults chaos{.delay = 50ms, .jitter = 40ms, .loss = 0.2, .duplication = 0.2, .reordering = 0.2};
constexpr LinkConditions chaotic_link{chaos, chaos};

detail::Packed packed(const Dots::Input& input) { return detail::pack_bits(detail::saver(input)); }

void tap(DotMatch& match, int times, Duration pause) {
  for (int count = 0; count < times; ++count) {
    match.keys(0).tap.press();
    match.run(pause);
  }
}

std::ptrdiff_t taps_fired(DotMatch& match, std::size_t index, bool cancelled) {
  return std::ranges::count_if(match.events(index), [&](const Fired<Dots::Event>& fired) {
    return fired.event.kind == EventKind::tapped && fired.cancelled == cancelled;
  });
}

// The amounts of the notes that the server has applied since the last call.
std::vector<int> notes_in(RoomHandle<Dots>& room) {
  std::vector<int> notes;
  while (const auto fired = room.poll_event()) {
    if (fired->event.kind == EventKind::noted) notes.push_back(fired->event.amount);
  }
  return notes;
}

Bytes noise(Dice& dice, int most) {
  Bytes bytes(static_cast<std::size_t>(dice.between(1, most)));
  for (std::byte& byte : bytes) byte = static_cast<std::byte>(dice.next());
  return bytes;
}

IN_EACH_FEED(Inputs);

TEST_P(Inputs, LostDoubledAndOvertakenPacketsApplyEachFrameOnce) {
  DotMatch match{{.mode = GetParam(), .link = chaotic_link}};
  Tick newest;
  match.watch([&](std::size_t index, Client<Dots>& client) {
    if (index == 1) {
      EXPECT_GE(client.confirmed()->tick(), std::exchange(newest, client.confirmed()->tick()));
    }
  });

  tap(match, 100, 130ms);
  match.run(1s);

  EXPECT_TRUE(holds(match.settle()));
  EXPECT_EQ(match.seen_by(1, dot_of(match.client(0).player()))->taps, 100U);
  EXPECT_EQ(match.client(1).stats().malformed + match.server().stats().malformed, 0U);
}

TEST_P(Inputs, ATapBetweenTwoTicksHappensOnce) {
  DotMatch match{{.players = 1, .mode = GetParam(), .link = fair_link, .lobby = {.rooms = {.tick_rate = 10}}}};

  tap(match, 1, 1s);
  EXPECT_EQ(match.dot(0).taps, 1U);
  tap(match, 3, 10ms);
  match.run(1s);
  EXPECT_EQ(match.dot(0).taps, 4U);
}

TEST_P(Inputs, ALatePressHappensOnceHoweverLate) {
  DotMatch match{{.players = 1, .mode = GetParam(), .link = fair_link}};
  std::uint32_t expected = 0;
  for (const Duration outage : {60ms, 120ms, 240ms, 300ms, 450ms, 800ms}) {
    match.set_link(0, {.up = {.loss = 1}, .down = fair_link.down});
    tap(match, 1, outage);
    match.set_link(0, fair_link);
    match.run(2s);
    EXPECT_EQ(match.dot(0).taps, ++expected) << outage / 1ms << " ms";
  }
  EXPECT_GT(match.client(0).stats().inputs_late, 0U);
}

TEST_P(Inputs, APressIsNotRepeatedByAnOutageARejoinOrARestart) {
  DotMatch match{{.players = 1, .mode = GetParam(), .link = fair_link}};
  const std::vector<std::function<void()>> upsets{
      [&] { match.cut_link(0, 600ms); },
      [&] { match.cut_link(0, 7s); },
      [&] { match.freeze(0, 7s); },
      [&] { match.client(0).rejoin(); },
      [&] { match.restart(0); },
      [&] {
        match.restart(0);
        match.keys(0) = {};
      },
  };
  std::uint32_t expected = 0;
  for (const auto& upset : upsets) {
    tap(match, 1, 500ms);
    upset();
    match.run(9s);
    ASSERT_TRUE(holds(match.all_agree()));
    EXPECT_EQ(match.dot(0).taps, ++expected);
  }
  tap(match, 1, 500ms);
  EXPECT_EQ(match.dot(0).taps, ++expected);
}

TEST_P(Inputs, ChangingTheInputDelayOrPredictionLosesAndDoublesNone) {
  DotMatch match{{.players = 1, .mode = GetParam(), .link = fair_link}};
  match.run(2s);
  const std::uint64_t late_before = match.client(0).stats().inputs_late;
  Dice dice{3};
  for (int change = 0; change < 40; ++change) {
    match.client(0).set_tuning({.predict = !dice.one_in(4), .input_delay = dice.between(0, 6)});
    tap(match, 2, 70ms);
  }
  match.run(1s);

  EXPECT_EQ(match.dot(0).taps, 80U);
  EXPECT_EQ(taps_fired(match, 0, false) - taps_fired(match, 0, true), 80);
  EXPECT_EQ(match.client(0).stats().inputs_late, late_before);
}

TEST_P(Inputs, ACorrectionIsAppliedWhilePredictionIsAtItsLimit) {
  DotMatch match{{.players = 1, .mode = GetParam(), .link = LinkConditions::even(900ms)}};
  match.run(3s);
  const Client<Dots>& client = match.client(0);
  ASSERT_EQ(client.predicted()->tick() - client.confirmed()->tick(), 10);

  match.order(Order::place, dot_of(client.player()), 2);
  match.run(2s);

  EXPECT_EQ(client.predicted()->find(dot_of(client.player()))->x, Fixed{2});
  EXPECT_NEAR(client.view()->find(dot_of(client.player()))->x.to_double(), 2, 0.01);
}

TEST_P(Inputs, ADriftingClockAndAFreezeAreRecoveredFrom) {
  for (const double drift : {-0.02, 0.02}) {
    DotMatch match{{.players = 1, .mode = GetParam(), .link = fair_link}};
    match.set_drift(0, drift);
    match.freeze(0, 800ms);
    match.run(4s);
    const ClientStats& stats = match.client(0).stats();
    const std::uint64_t late_before = stats.inputs_late;
    match.run(20s);

    EXPECT_LE(stats.inputs_late - late_before, 4U) << drift;
    EXPECT_LT(stats.input_slack, 100ms) << drift;
  }
}

TEST_P(Inputs, ReliableLiveTrafficCanBeSwitchedOnAndOffInPlay) {
  DotMatch match{{.mode = GetParam(), .link = LinkConditions::even(100ms, 0.05)}};
  int unreliable = 0;
  match.network().set_tap([&](const Datagram& datagram) {
    const bool mine = datagram.from == match.address_of(0) || datagram.to == match.address_of(0);
    unreliable += mine && datagram.channel == Channel::live ? 1 : 0;
    return true;
  });

  for (const bool reliable : {true, false}) {
    match.client(0).set_tuning({.reliable_live = reliable});
    tap(match, 5, 200ms);
    unreliable = 0;
    tap(match, 15, 200ms);
    EXPECT_EQ(unreliable == 0, reliable);
  }
  match.run(1s);
  EXPECT_EQ(match.dot(0).taps, 40U);
  EXPECT_TRUE(holds(match.all_agree()));
}

TEST(Wrapping, NothingHappensWhenTicksAndCountersOutgrowTheirWidthOnTheWire) {
  DotMatch match{{.players = 1, .lobby = {.rooms = {.tick_rate = 60, .room_expiry = {}}}, .server_pace = 15ms}};
  match.crash(0);
  match.run(65'000 * Duration{1s} / 60);
  const std::size_t player = match.add_client(Mode::both);
  ASSERT_TRUE(holds(match.settle()));
  ASSERT_LT(match.world().tick(), Tick{65'500});

  // Seventy switches outgrow the epoch too.
  for (int change = 0; change < 70; ++change) {
    match.client(player).set_mode(Mode::frame);
    match.run(100ms);
    match.client(player).set_mode(Mode::state);
    match.keys(player).tap.press();
    match.run(200ms);
  }

  EXPECT_GT(match.world().tick(), Tick{66'000});
  EXPECT_TRUE(holds(match.all_agree()));
  EXPECT_EQ(match.dot(player).taps, 70U);
  EXPECT_EQ(match.client(player).stats().reconnects, 0U);
  EXPECT_LT(match.client(player).stats().inputs_late, 13U);
  EXPECT_LT(match.client(player).stats().loss_up, 0.01);
}

IN_EACH_FEED(Commands);

TEST_P(Commands, ApplyOnceAndInOrderThroughLossAndReconnects) {
  DotMatch match{{.mode = GetParam(), .link = chaotic_link}};
  RoomHandle<Dots> room = match.room();
  std::vector<int> sent(120);
  std::iota(sent.begin(), sent.end(), 0);
  std::vector<std::uint32_t> numbers;
  for (const int amount : sent) {
    numbers.push_back(match.client(0).send({.amount = amount}));
    if (amount % 40 == 10) match.cut_link(0, amount == 10 ? 6s : 1500ms);
    match.run(100ms);
  }
  ASSERT_TRUE(match.run_until([&] { return match.notices<notice::CommandDone>(0).size() >= sent.size(); }, 30s));
  match.run(2s);

  EXPECT_EQ(notes_in(room), sent);
  std::vector<std::uint32_t> applied;
  for (const notice::CommandDone& done : match.notices<notice::CommandDone>(0)) {
    if (done.applied) applied.push_back(done.number);
  }
  EXPECT_EQ(applied, numbers);
}

TEST_P(Commands, OneThatWasAppliedJustBeforeTheLinkDiedIsNotAppliedAgain) {
  DotMatch match{{.players = 1, .mode = GetParam(), .link = fair_link}};
  RoomHandle<Dots> room = match.room();
  match.set_link(0, {.up = fair_link.up, .down = {.loss = 1}});
  match.client(0).send({.amount = 42});
  match.run(400ms);
  ASSERT_EQ(notes_in(room), std::vector{42});
  ASSERT_TRUE(match.notices<notice::CommandDone>(0).empty());

  match.set_link(0, fair_link);
  match.cut_link(0, 7s);
  match.run(10s);

  EXPECT_TRUE(notes_in(room).empty());
  ASSERT_EQ(match.notices<notice::CommandDone>(0).size(), 1U);
  EXPECT_TRUE(match.notices<notice::CommandDone>(0).front().applied);
}

TEST_P(Commands, ARefusedOneIsReportedAndTheNextStillApplies) {
  DotMatch match{{.players = 1, .mode = GetParam(), .link = fair_link}};
  RoomHandle<Dots> room = match.room();
  for (const int amount : {1, -1, 2}) match.client(0).send({.amount = amount});
  match.run(1s);

  EXPECT_EQ(notes_in(room), (std::vector{1, 2}));
  std::vector<bool> applied;
  for (const notice::CommandDone& done : match.notices<notice::CommandDone>(0)) applied.push_back(done.applied);
  EXPECT_EQ(applied, (std::vector{true, false, true}));
}

IN_EACH_FEED(Events);

TEST_P(Events, FireOnceForEveryoneHoweverOftenTheirTickIsReplayed) {
  DotMatch match{{.mode = GetParam(), .link = chaotic_link}};
  tap(match, 50, 310ms);
  match.run(2s);

  for (const std::size_t index : {0U, 1U})
    EXPECT_EQ(taps_fired(match, index, false) - taps_fired(match, index, true), 50);
  // Only a press that missed its tick moves, by being cancelled and fired again.
  EXPECT_LE(taps_fired(match, 0, true), static_cast<std::ptrdiff_t>(match.client(0).stats().inputs_late));
  EXPECT_EQ(taps_fired(match, 1, true), 0);
}

TEST_P(Events, FireOnceAcrossModeSwitches) {
  DotMatch match{{.mode = GetParam(), .link = fair_link}};
  match.run(1s);
  Dice dice{9};
  for (int change = 0; change < 30; ++change) {
    for (const std::size_t index : {0U, 1U}) match.client(index).set_mode(static_cast<Mode>(dice.between(0, 2)));
    tap(match, 5, 50ms);
  }
  match.run(1s);

  for (const std::size_t index : {0U, 1U}) {
    EXPECT_EQ(taps_fired(match, index, false), 150);
    EXPECT_EQ(taps_fired(match, index, true), 0);
  }
}

TEST_P(Events, APredictedOneFiresAtOnceAndIsCancelledIfItWasWrong) {
  DotMatch match{{.mode = GetParam(), .link = LinkConditions::even(300ms)}};
  match.run(2s);

  match.order(Order::numb, dot_of(match.client(0).player()));
  tap(match, 1, 60ms);
  EXPECT_EQ(taps_fired(match, 0, false), 1);
  EXPECT_EQ(taps_fired(match, 0, true), 0);
  match.run(2s);

  EXPECT_EQ(taps_fired(match, 0, false), 1);
  EXPECT_EQ(taps_fired(match, 0, true), 1);
  EXPECT_TRUE(match.events(1).empty());
}

TEST_P(Events, APredictedOneIsCancelledIfTheClientLeavesBeforeItIsConfirmed) {
  DotMatch match{{.mode = GetParam(), .link = fair_link}};
  match.cut_link(0, 1s);
  tap(match, 1, 100ms);
  match.client(0).leave();

  EXPECT_EQ(taps_fired(match, 0, false), 1);
  EXPECT_EQ(taps_fired(match, 0, true), 1);
}

TEST_P(Events, CatchingUpAfterAJoinFiresNone) {
  DotMatch match{{.players = 1, .mode = GetParam(), .link = fair_link}};
  tap(match, 10, 300ms);
  ClientOptions options = match.client_options();
  options.base = Base::history;
  const std::size_t joiner = match.add_client(options);
  match.run(2s);
  EXPECT_TRUE(match.events(joiner).empty());

  tap(match, 1, 1s);
  EXPECT_EQ(match.events(joiner).size(), 1U);
}

TEST(Liar, IsNoFasterWithInputsFarAheadOutOfRangeOrAHundredATick) {
  DotMatch match{{.players = 1}};
  RawClient liar{match};
  const EntityId dot = dot_of(liar.join());
  const auto ticks_with = [&](int move, int ahead, std::size_t count) {
    const double from = match.world().find(dot)->x.to_double();
    for (int tick = 0; tick < 20; ++tick) {
      liar.send_packet({.first_input = match.world().tick() + ahead, .inputs = {count, packed({.move = move})}});
      liar.run(50ms);
    }
    return match.world().find(dot)->x.to_double() - from;
  };

  EXPECT_EQ(ticks_with(2, 1, 1), 0);
  EXPECT_EQ(match.server().stats().inputs_refused, 20U);
  EXPECT_EQ(ticks_with(1, 1000, 1), 0);
  EXPECT_EQ(match.server().stats().inputs_refused, 40U);
  const double flooded = ticks_with(1, 1, 100);
  EXPECT_GT(flooded, Dots::speed * 0.9);
  EXPECT_LE(flooded, Dots::speed);
  EXPECT_TRUE(holds(match.all_agree()));
}

TEST(Liar, AnAcknowledgementOfTheFutureIsIgnoredAndCounted) {
  DotMatch match{{.players = 1}};
  RawClient liar{match};
  liar.join();
  const detail::Acknowledgement future{RawClient::epoch, match.world().tick() + 500};

  liar.send_packet({.frames = future, .snapshot = {{future.epoch, {.through = future.tick}}}});
  liar.run(500ms);

  EXPECT_EQ(match.server().stats().malformed, 2U);
  EXPECT_FALSE(liar.goodbye);
  EXPECT_TRUE(holds(match.all_agree()));
}

TEST(Liar, WhoClaimsAPerfectLinkAndAsksForBaseAfterBaseGetsNoMoreThanTheCap) {
  constexpr int cap = 10'000;
  DotMatch match{{.players = 0, .server = {.limits = {.bytes_per_second = cap}}}};
  RawClient liar{match};
  liar.join();
  match.order(Order::spawn_crowd, {}, 500);
  liar.run(1s);

  const std::uint64_t before = match.server().stats().traffic.bytes_sent;
  detail::Epoch epoch = RawClient::epoch;
  for (int tick = 0; tick < 200; ++tick) {
    if (tick % 40 == 39) liar.send(detail::msg::StartFeed{Feed::state, ++epoch});
    const Tick now = match.world().tick();
    const auto all_packets = static_cast<std::uint8_t>(match.server().stats().traffic.datagrams_sent);
    liar.send_packet({.snapshot = {{epoch, {.through = now}}}, .heard = {{now, 60s, {}, all_packets}}});
    liar.run(50ms);
  }
  EXPECT_NEAR(static_cast<double>(match.server().stats().traffic.bytes_sent - before) / 10 / cap, 0.9, 0.15);
  EXPECT_FALSE(liar.goodbye);
}

TEST(Liar, NoiseOnEveryChannelIsCountedAndHarmsNobody) {
  DotMatch match{{.mode = Mode::both, .link = fair_link}};
  Dice dice{11};
  for (int visitor = 0; visitor < 10; ++visitor) {
    RawClient liar{match};
    if (visitor % 2 == 0) liar.join();
    for (int message = 0; message < 60; ++message) {
      liar.send(static_cast<Channel>(message % 3), noise(dice, message % 2 == 0 ? 8 : 300));
      liar.run(10ms);
    }
  }

  EXPECT_GT(match.server().stats().malformed, 100U);
  EXPECT_TRUE(holds(match.all_agree()));
  EXPECT_EQ(match.client(0).stats().reconnects + match.client(0).stats().malformed, 0U);
}

TEST_P(Inputs, APacketThatIsCutShortIsCountedAndChangesNothing) {
  DotMatch match{{.mode = GetParam(), .link = fair_link}};
  Dice dice{13};
  match.intercept(1, [&](Channel channel, Bytes& message) {
    if (channel == Channel::live && dice.one_in(3)) message.resize(dice.next() % message.size());
  });

  tap(match, 60, 100ms);
  match.run(1s);

  EXPECT_GT(match.client(1).stats().malformed, 20U);
  EXPECT_TRUE(holds(match.all_agree()));
  EXPECT_EQ(taps_fired(match, 1, false), 60);
}

}  // namespace
}  // namespace scenario
