#include <poll.h>

#include <algorithm>

#include "guest.hpp"
#include "netcore/invite.hpp"
#include "support/network_namespace.hpp"

namespace websocket_test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::StartsWith;

TEST_F(WebPort, EachMessageIsADatagramAndAnAnswerTakesItsPath) {
  Guest ann{port().address()};
  Guest bob{port().address()};
  const netcore::Path to_ann = join(ann);
  const netcore::Path to_bob = join(bob);
  const std::string largest(netcore::max_datagram_size, 'x');

  ann.write(frame(largest) + frame("in ", first_fragment) + frame("parts", last_fragment));
  run_until(ann, [this] { return arrivals.size() == 2; });
  EXPECT_EQ(arrivals[0].bytes, largest);
  EXPECT_EQ(arrivals[1].bytes, "in parts");

  send({to_ann.remote}, "for a UDP port of the same number");
  send(to_bob, "for Bob");
  send(to_ann, "for Ann");
  run_until(ann, [&] { return ann.heard.ends_with("Ann"); });
  run_until(bob, [&] { return bob.heard.ends_with("Bob"); });
  EXPECT_THAT(ann.take_messages(), ElementsAre("for Ann"));
  EXPECT_THAT(bob.take_messages(), ElementsAre("for Bob"));
}

TEST_F(WebPort, AMessageEndsTheServersSleep) {
  Guest guest{port().address()};
  join(guest);
  netcore::WaitSet set{.limit = 1min};
  port().prepare_wait(set);
  std::vector<pollfd> watched;
  for (const std::intptr_t handle : set.handles) watched.push_back({static_cast<int>(handle), POLLIN});

  EXPECT_EQ(set.limit, 1min);
  EXPECT_EQ(poll(watched.data(), watched.size(), 0), 0);
  guest.write(frame("wake"));
  EXPECT_EQ(poll(watched.data(), watched.size(), 60'000), 1);
}

TEST_F(WebPort, AMessageThatIsNoDatagramClosesTheStream) {
  const std::string most(netcore::max_datagram_size, 'x');
  for (const std::string& wrong :
       {frame(most + 'x'), frame(std::string(60000, 'x')).substr(0, 100),
        frame(most, first_fragment) + frame("x", last_fragment), frame("hi", text_message)}) {
    Guest guest{port().address()};
    join(guest);
    guest.write(wrong);
    run_until(guest, [&] { return guest.heard.starts_with('\x88') || guest.is_closed; });
    now += 6s;
    run_until_closed(guest);
    EXPECT_TRUE(arrivals.empty());
  }
}

TEST_F(WebPort, AStreamThatBacksUpDropsStaleDatagrams) {
  Guest guest{port().address(), 4096};
  const netcore::Path path = join(guest);
  for (int tick = 0; tick < 200; ++tick) {
    now += 50ms;
    turn();
    send(path, std::to_string(tick) + std::string(1000, ' '));
  }

  std::vector<int> ticks;
  run_until(guest, [&] {
    for (const std::string& message : guest.take_messages()) ticks.push_back(std::stoi(message));
    return !ticks.empty() && ticks.back() == 199;
  });
  // What the two ends' buffers had taken, and then only the last 100 ms.
  ASSERT_LT(ticks.size(), 20);
  EXPECT_THAT(std::vector(std::ranges::upper_bound(ticks, 20), ticks.end()), ElementsAre(197, 198, 199));
}

TEST_F(WebPort, AProxyOnLoopbackNamesItsClient) {
  Guest ann{port().address()};
  Guest bob{port().address()};
  Guest cat{port().address()};
  const netcore::Path first = join(ann, "X-Forwarded-For: 127.0.0.1, 192.0.2.7\r\nOrigin: https://example.org\r\n");
  const netcore::Path second = join(bob, "X-Forwarded-For: 127.0.0.1\r\nX-Forwarded-For: 192.0.2.7\r\n");

  EXPECT_THAT(to_string(first.remote), StartsWith("192.0.2.7:"));
  EXPECT_THAT(to_string(second.remote), StartsWith("192.0.2.7:"));
  EXPECT_NE(first.remote, second.remote);
  EXPECT_THAT(to_string(join(cat, "X-Forwarded-For: 2001:db8::7\r\n").remote), StartsWith("[2001:db8::7]:"));
  for (const std::string wrong : {"localhost", "192.0.2.7,", "192.0.2", "dead.beef"}) {
    EXPECT_THAT(ask(upgrade_request("X-Forwarded-For: " + wrong + "\r\n")), StartsWith("HTTP/1.1 400")) << wrong;
  }
}

TEST_F(WebPort, AnotherSitesPageCannotPassForThisMachine) {
  for (const std::string origin : {"https://example.org", "http://localhost.example.org", "null"}) {
    EXPECT_THAT(ask(upgrade_request("Origin: " + origin + "\r\n")), StartsWith("HTTP/1.1 403")) << origin;
  }
  for (const std::string origin : {"http://localhost:8000", "http://127.0.0.1:8000", "http://[::1]"}) {
    Guest guest{port().address()};
    EXPECT_TRUE(join(guest, "Origin: " + origin + "\r\n").remote.is_loopback());
  }
}

TEST_F(WebPort, TheLimitForOneAddressHoldsBehindAProxy) {
  options.connections_per_address = 1;
  Guest ann{port().address()};
  Guest bob{port().address()};
  join(ann, "X-Forwarded-For: 2001:db8::1\r\n");
  join(bob, "X-Forwarded-For: 192.0.2.7\r\n");

  EXPECT_THAT(ask(upgrade_request("X-Forwarded-For: 2001:db8::2\r\n")), StartsWith("HTTP/1.1 429"));
}

TEST_F(WebPort, AStrangerCannotNameAnotherAddressOrPassItsLimit) {
  if (!test_support::NetworkNamespace::available()) GTEST_SKIP() << "needs a network namespace";
  const test_support::NetworkNamespace machine;
  machine.ip({"address", "add", "192.0.2.1/32", "dev", "lo"});
  options.address = netcore::resolve("192.0.2.1:0");
  options.connections_per_address = 1;
  Guest guest{port().address()};

  EXPECT_THAT(to_string(join(guest, "X-Forwarded-For: 127.0.0.1\r\n").remote), StartsWith("192.0.2.1:"));
  EXPECT_EQ(get("/"), "");
}

TEST_F(WebPort, HalfFinishedRequestsGiveWayAndExpire) {
  options.half_open = 2;
  Guest oldest{port().address()};
  Guest slow{port().address()};
  Guest player{port().address()};
  slow.write("GET / HT");
  join(player);
  run_until_closed(oldest);
  slow.read();
  EXPECT_FALSE(slow.is_closed);

  now += 6s;
  run_until_closed(slow);
  player.read();
  EXPECT_FALSE(player.is_closed);
  now += 25s;
  run_until_closed(player);
}

TEST_F(WebPort, AFullPortKeepsItsPlayers) {
  options.connections = 1;
  Guest player{port().address()};
  const netcore::Path path = join(player);

  EXPECT_EQ(get("/"), "");
  send(path, "still here");
  run_until(player, [&] { return player.heard.ends_with("still here"); });
}

TEST(WebInvite, TheKeyOfAUrlIsItsFragment) {
  const netcore::Invite invite{"wss://example.org/walk/", netcore::PublicKey{1}};
  EXPECT_EQ(to_string(invite), "wss://example.org/walk/#01" + std::string(62, '0'));
  EXPECT_EQ(netcore::parse_invite(to_string(invite)), invite);
  EXPECT_EQ(netcore::parse_invite("ws://example.org/walk/"), netcore::Invite{"ws://example.org/walk/"});
  EXPECT_THROW(netcore::parse_invite("ws://example.org/#01"), std::invalid_argument);
}

}  // namespace
}  // namespace websocket_test
