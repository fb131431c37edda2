// What moving objects cost, and how the rate follows the link.
#include <gtest/gtest.h>

#include "netcore/testing/match.hpp"
#include "support/objects.hpp"

namespace capacity_test {
namespace {

using namespace netcore;
using namespace std::chrono_literals;
using test_support::Motion;
using test_support::ObjectMover;
using test_support::Objects;

constexpr LinkConditions wide_link = LinkConditions::even(100ms);

LinkConditions thin_link(std::uint32_t kilobits) {
  LinkConditions link = wide_link;
  link.down.bytes_per_second = kilobits * 125;
  return link;
}

// The match checks every value that is not stale against the server's.
class ObjectMatch : public netcore::testing::Match<ObjectMover> {
 public:
  struct Figures {
    double kilobytes = 0;  // a second, as the server sent them
    double snapshots = 0;  // a second
    double fresh = 0;      // the share of all entities
    int own_stale = 0;
    Duration worst_round_trip{};
  };

  ObjectMatch(const ObjectMover& mover, const LinkConditions& link, const Limits& limits = {}, int tick_rate = 20,
              bool encrypt = true)
      : Match{{.players = 1,
               .mode = Mode::state,
               .link = link,
               .tuning = {.predict = false},
               .lobby = {.rooms = {.tick_rate = tick_rate, .modes = Mode::state}},
               .server = {.limits = limits},
               .encrypt = encrypt},
              {},
              mover} {
    run(2s);
  }

  Figures measure(Duration duration) {
    Figures figures;
    Tick seen = client(0).confirmed()->tick();
    watch([&](std::size_t, Client<Objects>& player) {
      if (std::exchange(seen, player.confirmed()->tick()) == player.confirmed()->tick()) return;
      ++figures.snapshots;
      figures.fresh +=
          1 - static_cast<double>(player.stats().state.stale) / static_cast<double>(world().entities().size());
      figures.own_stale += player.is_stale({player.player(), 1}) ? 1 : 0;
      figures.worst_round_trip = std::max(figures.worst_round_trip, player.stats().round_trip);
    });
    const std::uint64_t before = server().stats().traffic.bytes_sent;
    run(duration);
    watch(nullptr);
    EXPECT_TRUE(never_disagreed()) << never_disagreed();

    const double seconds = std::chrono::duration<double>{duration}.count();
    figures.kilobytes = static_cast<double>(server().stats().traffic.bytes_sent - before) / seconds / 1000;
    figures.fresh /= figures.snapshots;
    figures.snapshots /= seconds;
    return figures;
  }
};

TEST(MovingObjects, FiveHundredStayExactWithinTheirBytes) {
  for (const auto& [motion, near, far] :
       {std::tuple{Motion::bob, 5.0, 8.5}, {Motion::swing, 15.0, 27.0}, {Motion::wander, 39.0, 66.0}}) {
    for (const auto& [link, most] : {std::pair{LinkConditions{}, near}, {wide_link, far}}) {
      const auto figures = ObjectMatch{{500, {motion}}, link}.measure(2s);
      EXPECT_EQ(figures.fresh, 1);
      EXPECT_NEAR(figures.snapshots, 20, 0.5);
      EXPECT_LE(figures.kilobytes, most) << "motion " << static_cast<int>(motion);
    }
  }
}

TEST(MovingObjects, AMixCostsInProportionToItsSize) {
  const std::vector mix{Motion::bob, Motion::wander, Motion::rest, Motion::swing, Motion::orbit};
  const auto few = ObjectMatch{{500, mix}, wide_link}.measure(1s);
  const auto many = ObjectMatch{{2000, mix}, wide_link}.measure(1s);
  EXPECT_EQ(many.fresh, 1);
  EXPECT_NEAR(many.kilobytes / few.kilobytes, 4, 0.4);
}

TEST(Budget, FollowsALinkThatNarrowsAndWidens) {
  ObjectMatch match{{400, {Motion::wander}, true}, wide_link};
  for (const std::uint32_t kilobits : {256U, 128U}) {
    match.set_link(0, thin_link(kilobits));
    match.run(5s);
    const auto figures = match.measure(5s);
    EXPECT_LT(figures.worst_round_trip, 200ms);
    EXPECT_LT(match.client(0).stats().loss_down, 0.05);
    EXPECT_GT(figures.kilobytes, 0.75 * kilobits / 8);
    EXPECT_NEAR(figures.snapshots, 20, 1);
    EXPECT_EQ(figures.own_stale, 0);
    EXPECT_LT(figures.fresh, 0.7);
  }
  match.set_link(0, wide_link);
  match.run(5s);
  EXPECT_EQ(match.measure(1s).fresh, 1);
}

TEST(Budget, IsNotCutByRandomLossOrJitter) {
  const ObjectMover mover{300, {Motion::wander}, true};
  const double clean = ObjectMatch{mover, wide_link}.measure(2s).kilobytes;
  const auto lossy = ObjectMatch{mover, LinkConditions::even(100ms, 0.1, 10ms)}.measure(8s);
  EXPECT_GE(lossy.kilobytes, clean);
  EXPECT_GT(lossy.fresh, 0.85);
  EXPECT_EQ(lossy.own_stale, 0);
}

// Many packets overtake one another then, and their snapshots are of no use. That is no loss.
TEST(Budget, IsNotCutByJitterLongerThanATick) {
  ObjectMatch match{{100, {Motion::wander}}, LinkConditions::even(100ms, 0, 30ms), {}, 60};
  match.run(3s);
  EXPECT_GT(match.measure(4s).fresh, 0.97);
}

TEST(Budget, LetsAClientJoinWhenBareTicksWouldFillIt) {
  ObjectMatch match{{200, {Motion::rest}}, wide_link, {.bytes_per_second = 2000}, 128};
  EXPECT_TRUE(match.settle(5s));
}

TEST(Budget, ComesBackAfterTheRouteGetsLonger) {
  ObjectMatch match{{300, {Motion::wander}}, LinkConditions::even(40ms)};
  match.set_link(0, LinkConditions::even(240ms));
  match.run(6s);
  EXPECT_EQ(match.measure(2s).fresh, 1);
}

TEST(Budget, AClientThatStopsAcknowledgingGetsLess) {
  ObjectMatch match{{300, {Motion::wander}}, wide_link};
  const double usual = match.measure(1s).kilobytes;
  match.set_link(0, {.up = {.loss = 1}, .down = wide_link.down});
  match.run(600ms);
  EXPECT_LT(match.measure(2s).kilobytes, usual / 10);

  match.set_link(0, wide_link);
  match.run(2s);
  EXPECT_EQ(match.measure(1s).fresh, 1);
}

TEST(Budget, NeverPassesTheHostsCap) {
  for (const int cap : {2000, 12'000}) {
    ObjectMatch match{{60, {Motion::wander}, true}, wide_link, {.bytes_per_second = cap}, 60};
    match.run(2s);
    const auto figures = match.measure(5s);
    EXPECT_NEAR(figures.kilobytes * 1000 / cap, 0.95, 0.1);
    EXPECT_EQ(match.client(0).stats().reconnects, 0U);
  }
}

TEST(Budget, AHostMaySendLessOftenThanItTicks) {
  ObjectMatch match{{100, {Motion::swing}, true}, wide_link, {.send_rate = 20}, 60};
  const std::uint64_t before = match.server().stats().traffic.datagrams_sent;
  const auto figures = match.measure(3s);
  EXPECT_NEAR(figures.snapshots, 20, 0.5);
  EXPECT_LT(match.server().stats().traffic.datagrams_sent - before, 80U);
  EXPECT_EQ(figures.fresh, 1);
  EXPECT_EQ(match.client(0).stats().loss_down, 0);
  EXPECT_GT(match.client(0).stats().view_delay, 50ms);
}

TEST(Profile, AccountsForTheFeedsBytesAndShowsTheBudget) {
  constexpr int cap = 16'000;
  ObjectMatch match{{600, {Motion::wander, Motion::rest}}, wide_link, {.bytes_per_second = cap}};
  match.run(2s);
  const FeedStats& feed = match.client(0).stats().state;
  EXPECT_TRUE(feed.profile.empty());
  match.client(0).set_tuning({.profile = true});
  const std::uint64_t before = feed.bytes_received;
  match.run(2s);

  const KindCost& objects = feed.profile.at("entity");
  const auto share_of = [&](const std::string& field) {
    double bits = 0;
    for (const auto& [name, count] : objects.field_bits)
      bits += name.starts_with(field) ? static_cast<double>(count) : 0;
    return bits / 8 / static_cast<double>(feed.bytes_received - before);
  };
  EXPECT_NEAR(share_of(""), 0.85, 0.15) << "the rest says which entities were picked";
  EXPECT_GT(share_of("position"), 0.25);
  EXPECT_GT(share_of("rotation"), 0.25);
  EXPECT_LT(share_of("altitude"), 0.02);
  EXPECT_GT(objects.stale, 100U);
  EXPECT_EQ(objects.stale, feed.stale);
  EXPECT_NEAR(static_cast<double>(match.client(0).stats().budget) / cap, 0.97, 0.03);
}

TEST(Datagrams, OneThatIsDamagedOrDoubledCostsOnlyItsOwnEntities) {
  ObjectMatch match{
      {1000, {Motion::wander}, true}, {.up = wide_link.up, .down = {.delay = 50ms, .duplication = 0.2}}, {}, 20, false};
  Dice dice{1};
  match.intercept(0, [&](Channel channel, Bytes& packet) {
    constexpr std::size_t header = 12;
    if (channel != Channel::live || packet.size() <= 10 * header || !dice.one_in(10)) return;
    packet[header + dice.next() % (packet.size() - header)] ^= std::byte{4};
  });
  const auto figures = match.measure(3s);
  EXPECT_GT(match.client(0).stats().malformed, 10U);
  EXPECT_NEAR(figures.fresh, 0.9, 0.07);
  EXPECT_EQ(figures.own_stale, 0);
}

}  // namespace
}  // namespace capacity_test
