// The fault model, and the two networks that are built on it.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "rig.hpp"
#include "support/process.hpp"
#include "transport/fault_model.hpp"

namespace netcore::test {
namespace {

constexpr int sample = 20000;

/// The flight times of each of many datagrams of 1,000 bytes.
std::vector<std::vector<Duration>> flights(const LinkFaults& faults, Duration gap = 50ms) {
  FaultModel model{7};
  std::vector<std::vector<Duration>> all(sample);
  Time sent{};
  for (std::vector<Duration>& copies : all) {
    sent += gap;
    for (const Time due : model.carry(faults, sent, 1000)) copies.push_back(due - sent);
  }
  return all;
}

template <class Predicate>
double share(const std::vector<std::vector<Duration>>& all, Predicate predicate) {
  return static_cast<double>(std::count_if(all.begin(), all.end(), predicate)) / sample;
}

constexpr auto lost = [](const std::vector<Duration>& copies) { return copies.empty(); };

TEST(FaultModel, DiceAreSplitMix64OnEveryPlatform) {
  FaultDice dice{0};
  EXPECT_EQ(dice.next(), 0xe220a8397b1dcdafU);
  EXPECT_EQ(dice.next(), 0x6e789e6aa1b965f4U);
}

TEST(FaultModel, LosesDoublesAndHoldsBackAsOftenAsAsked) {
  EXPECT_EQ(share(flights({}), lost), 0);
  EXPECT_EQ(share(flights({.loss = 1}), lost), 1);
  EXPECT_NEAR(share(flights({.loss = 0.1}), lost), 0.1, 0.01);
  EXPECT_NEAR(share(flights({.duplication = 0.2}), [](const auto& copies) { return copies.size() == 2; }), 0.2, 0.01);
  EXPECT_NEAR(share(flights({.reordering = 0.3}), [](const auto& copies) { return copies[0] > 50ms; }), 0.3, 0.01);
}

TEST(FaultModel, JitterSpreadsEvenlyAndNeverTurnsTimeBack) {
  const auto all = flights({.delay = 50ms, .jitter = 20ms});
  EXPECT_EQ(share(all, [](const auto& copies) { return copies[0] >= 30ms && copies[0] <= 70ms; }), 1);
  EXPECT_NEAR(share(all, [](const auto& copies) { return copies[0] < 40ms; }), 0.25, 0.01);
  EXPECT_EQ(share(flights({.jitter = 20ms}), [](const auto& copies) { return copies[0] < 0ms; }), 0);
}

TEST(FaultModel, BurstsHaveTheirMeanLength) {
  const auto all = flights({.burst_loss = 0.02, .burst_length = 6});
  int bursts = 0;
  for (std::size_t index = 1; index < all.size(); ++index) bursts += lost(all[index]) && !lost(all[index - 1]) ? 1 : 0;
  EXPECT_NEAR(share(all, lost) * sample / bursts, 6, 0.8);
}

TEST(FaultModel, OverTheCapDatagramsQueueAndThenAreLost) {
  const auto all = flights({.bytes_per_second = 100000}, 5ms);
  EXPECT_EQ(all[0], std::vector<Duration>{10ms});
  EXPECT_NEAR(share(all, lost), 0.5, 0.01);
  EXPECT_EQ(share(all, [](const auto& copies) { return !copies.empty() && copies[0] > 260ms; }), 0);
}

Texts arrivals_with_seed(std::uint64_t seed) {
  const LinkFaults faults{.delay = 20ms, .jitter = 15ms, .loss = 0.2, .duplication = 0.2};
  Rig rig{Medium::memory, {faults, faults}, {}, seed};
  rig.connect();
  for (const std::string& message : numbered(100)) {
    rig.client.send(Channel::live, message);
    rig.run(5ms);
  }
  return rig.server.got(Channel::live);
}

TEST(MemoryNetwork, TheSeedDecidesTheRun) {
  EXPECT_EQ(arrivals_with_seed(3), arrivals_with_seed(3));
  EXPECT_NE(arrivals_with_seed(3), arrivals_with_seed(4));
}

TEST(MemoryNetwork, EachDirectionHasItsOwnDelayAndTheServersAddsToIt) {
  Rig rig{Medium::memory, {.up = {.delay = 30ms}, .down = {.delay = 70ms}}};
  rig.network.set_conditions(memory_server, {.up = {.delay = 5ms}});
  rig.connect();
  const auto flight = [&rig](const End& from, const End& to) {
    const Time sent = rig.time();
    from.send(Channel::live, "tick");
    from->flush();
    rig.run_until([&to] { return !to.got(Channel::live).empty(); });
    return rig.time() - sent;
  };
  EXPECT_EQ(flight(rig.client, rig.server), 35ms);
  EXPECT_EQ(flight(rig.server, rig.client), 70ms);
}

TEST(MemoryNetwork, ResendsStartSoonAfterARoundTripAndBackOffToASecond) {
  Rig rig{Medium::memory, LinkConditions::even(100ms)};
  rig.step();
  rig.connect();
  std::vector<Duration> attempts;
  const Time start = rig.time();
  rig.network.set_tap([&](const Datagram& datagram) {
    EXPECT_EQ(datagram.from, rig.client->local_address());
    EXPECT_EQ(datagram.to, memory_server);
    EXPECT_EQ(datagram.channel, Channel::control);
    EXPECT_EQ(text_of(datagram.bytes), "order");
    attempts.push_back(rig.time() - start);
    return attempts.size() == 7;
  });
  rig.client.send(Channel::control, "order");
  rig.client->flush();
  rig.run(10s);
  const Duration wait = attempts.at(1);
  EXPECT_TRUE(wait >= 100ms + least_resend_margin && wait <= 150ms) << wait.count();
  EXPECT_EQ(attempts, (std::vector<Duration>{0ms, wait, 2 * wait, 4 * wait, 8 * wait, 8 * wait + 1s, 8 * wait + 2s}));
  EXPECT_EQ(rig.server.got(Channel::control), Texts{"order"});
}

TEST(MemoryNetwork, ATapLosesOneMessageOfADatagramAndSeesALargeOneInPieces) {
  Rig rig{Medium::memory};
  rig.connect();
  std::string pieces;
  rig.network.set_tap([&](const Datagram& datagram) {
    if (datagram.channel == Channel::history) pieces += text_of(datagram.bytes);
    return text_of(datagram.bytes) != "1";
  });
  for (const std::string& message : numbered(3)) rig.client.send(Channel::live, message);
  const std::string large = numbered(1, 5000)[0];
  rig.client.send(Channel::history, large);
  rig.run(1s);
  EXPECT_EQ(rig.server.got(Channel::live), (Texts{"0", "2"}));
  EXPECT_EQ(pieces, large);
}

TEST(MemoryNetwork, ACrashIsSilenceAndTheAddressCanBeTakenAgain) {
  Rig rig{Medium::memory};
  rig.connect();
  EXPECT_THROW(rig.network.listen(memory_server), std::runtime_error);
  rig.server = {};
  rig.run(5s);
  rig.server.transport = rig.network.listen(memory_server);
  rig.client.send(Channel::control, "for the old server");
  rig.connect();
  rig.client.send(Channel::control, "for the new one");
  rig.run(5s);
  EXPECT_EQ(rig.client.closings, Texts{});
  EXPECT_EQ(rig.server.got(Channel::control), Texts{"for the new one"});
}

TEST(MemoryNetwork, TransportsOutliveItAndClientsAcceptNobody) {
  Rig rig{Medium::memory};
  End stranger{rig.network.open()};
  rig.network = MemoryNetwork{};
  stranger->connect(rig.client->local_address());
  rig.skip(1000h);  // The first time that a transport is told can be anything.
  rig.each_step = [&] { stranger.step(rig.time()); };
  rig.connect();
  rig.run(2s);
  EXPECT_EQ(stranger.links.size() + stranger.closings.size(), 0);
  EXPECT_EQ(rig.client.links.size(), 1);
}

class Relayed : public testing::Test {
 protected:
  /// Waits until the simulator, at a standing time, holds a datagram.
  void take_in(Time time) {
    ASSERT_TRUE(test_support::eventually([&] {
      simulator.update(time);
      return simulator.next_due() != Time::max();
    }));
  }

  static PlainSocket::Arrival next_at(PlainSocket& socket) { return socket.receive(test_support::patience).value(); }

  PlainSocket server;
  PlainSocket client;
  LinkSimulator simulator{server.address(), {.up = {.delay = 30ms}, .down = {.delay = 70ms}}, 1};
  Bytes buffer = Bytes(100);
  const Time start{1h};
};

TEST_F(Relayed, ADatagramIsHeldForTheDelayOfItsDirection) {
  EXPECT_TRUE(simulator.address().is_loopback());
  client.send(simulator.address(), view_of(std::string{"up"}));
  take_in(start);
  simulator.update(start + 29ms);
  EXPECT_EQ(simulator.next_due(), start + 30ms);
  simulator.update(start + 30ms);
  const auto question = next_at(server);
  EXPECT_EQ(text_of(question.bytes), "up");

  server.send(question.from, view_of(std::string{"down"}));
  take_in(start + 30ms);
  EXPECT_EQ(simulator.next_due(), start + 100ms);
  simulator.update(start + 100ms);
  const auto answer = next_at(client);
  EXPECT_EQ(answer.from, simulator.address());
  EXPECT_EQ(text_of(answer.bytes), "down");
}

TEST_F(Relayed, TheServerCanTellClientsApart) {
  PlainSocket other;
  std::vector<Address> senders;
  for (PlainSocket* socket : {&client, &other, &client}) {
    socket->send(simulator.address(), buffer);
    take_in(start);
    simulator.update(start + 30ms);
    senders.push_back(next_at(server).from);
  }
  EXPECT_NE(senders[0], senders[1]);
  EXPECT_EQ(senders[0], senders[2]);
}

TEST_F(Relayed, ChancesAndTimesThatCannotBeAreRefusedEverywhere) {
  MemoryNetwork network;
  for (const LinkConditions& link : {LinkConditions::even(100ms, 5), LinkConditions::even(-100ms),
                                     LinkConditions{.down = {.duplication = std::nan("")}}}) {
    EXPECT_THROW(network.open(link), std::invalid_argument);
    EXPECT_THROW(network.set_conditions({1, 1}, link), std::invalid_argument);
    EXPECT_THROW(simulator.set_conditions(link), std::invalid_argument);
    EXPECT_THROW(LinkSimulator(simulator.address(), link), std::invalid_argument);
  }
}

TEST_F(Relayed, PullingTheCableLosesWhatIsOnItsWay) {
  client.send(simulator.address(), buffer);
  take_in(start);
  simulator.set_conditions({.cut = true});
  simulator.update(start + 1s);
  EXPECT_TRUE(simulator.conditions().cut);
  EXPECT_EQ(simulator.next_due(), Time::max());
  EXPECT_FALSE(server.receive(20ms));
}

}  // namespace
}  // namespace netcore::test
