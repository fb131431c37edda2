// Finding servers. Whatever broadcasts runs in network namespaces of the test's own.
#include "netcore/discovery.hpp"

#include <gtest/gtest.h>

#include <list>

#include "lan.hpp"
#include "server/listen.hpp"
#include "transport/discovery_wire.hpp"

namespace netcore::test {
namespace {

std::string name_after_the_wire(const std::string& name) {
  return read_discovery_answer(answer_discovery(make_discovery_query(1), {.name = name})).value().card.name;
}

TEST(DiscoveryWire, AnAnswerIsNeverLargerThanItsQuery) {
  const ServerCard card{std::string(500, 'n'), std::string(500, 'g'), 3, 4000, 99, PublicKey{1, 2, 3}};
  const Bytes query = make_discovery_query(42);
  const Bytes answer = answer_discovery(query, card);
  EXPECT_LE(answer.size(), query.size());
  const DiscoveryAnswer read = read_discovery_answer(answer).value();
  EXPECT_EQ(std::tuple(read.token, read.card.game, read.card.players, read.card.max_players, read.card.instance),
            std::tuple(42, std::string(max_card_text, 'g'), 3, 4000, 99));
  EXPECT_EQ(read.card.key, card.key);
  EXPECT_EQ(read_discovery_answer(answer_discovery(query, {})).value().card.key, std::nullopt);

  EXPECT_EQ(answer_discovery(answer, card), Bytes{});
  EXPECT_FALSE(read_discovery_answer(query));
  for (std::size_t size = 0; size < query.size(); ++size) {
    EXPECT_EQ(answer_discovery(ByteView{query}.first(size), card), Bytes{});
    EXPECT_EQ(read_discovery_answer(ByteView{answer}.first(std::min(size, answer.size()))).has_value(),
              size >= answer.size());
  }
}

TEST(DiscoveryWire, NamesStayPrintableText) {
  EXPECT_EQ(name_after_the_wire("玩家一 %s%n é😀"), "玩家一 %s%n é😀");
  EXPECT_EQ(name_after_the_wire("a\n\x1b[2J\x7f"), "a??[2J?");
  EXPECT_EQ(name_after_the_wire("\xc0\xaf \xc2\x9b \xed\xa0\x80 \xe7\x8e"), "?? ?? ??? ??");
  EXPECT_EQ(name_after_the_wire(std::string(95, 'a') + "玩"), std::string(95, 'a'));
}

std::unique_ptr<Transport> listen_as(const ServerCard& card, const ServerOptions& options) {
  return detail::listen(
      options, [card] { return card; }, [](const std::string& /*warning*/) {});
}

TEST(DiscoveryWire, OnlyADiscoverableServerAnswersAndNoQueryCountsAsRejected) {
  for (const auto& [discoverable, max_players] : {std::pair{true, 8U}, {false, 8U}, {true, 0U}}) {
    End server{listen_as({.max_players = max_players}, {.bind = "127.0.0.1", .port = 0, .discoverable = discoverable})};
    PlainSocket asker;
    asker.send(server->local_address(), make_discovery_query(1));
    server->wait(test_support::patience);
    server.step({});
    const bool answers = discoverable && max_players > 0;
    EXPECT_EQ(asker.receive(answers ? 10s : 20ms).has_value(), answers);
    EXPECT_EQ(server->traffic().datagrams_received, 1U);
    EXPECT_EQ(server->traffic().rejected, 0U);
  }
}

class Discovering : public Lan {
 protected:
  void serve(const Machine& machine, std::uint16_t port, const std::string& name, const std::string& bind = "::") {
    const ServerCard card{name, "walk", 2, 8, servers.size() + 1, PublicKey{7}};
    servers.push_back(
        {on(machine, [&] { return listen_as(card, {.bind = bind, .port = port, .discoverable = true}); })});
  }

  /// The list once it is as expected, or as it was when patience ran out.
  Texts search(Discovery& discovery, const Texts& expected) {
    Texts found;
    test_support::eventually([&] {
      time_ += 100ms;
      for (End& server : servers) server.step(time_);
      discovery.update(time_);
      found.clear();
      for (const FoundServer& server : discovery.servers())
        found.push_back(to_string(server.address) + " " + server.name);
      return found == expected;
    });
    return found;
  }

  std::list<End> servers;

 private:
  Time time_{};
};

TEST_F(Discovering, AServerOnThisMachineIsFoundWithNoNetworkAndLeavesTheListWhenItStops) {
  serve(here(), 7786, "mine");
  serve(here(), 7787, "out of range");
  Discovery discovery;
  const Texts expected{"127.0.0.1:7786 mine"};
  ASSERT_EQ(search(discovery, expected), expected);
  const FoundServer found = discovery.servers()[0];
  EXPECT_EQ(std::tuple(found.game, found.players, found.max_players), std::tuple("walk", 2, 8));
  EXPECT_EQ(found.key, PublicKey{7});
  EXPECT_GE(found.ping, 100ms);

  servers.pop_front();
  EXPECT_EQ(search(discovery, {}), Texts{});
}

TEST_F(Discovering, ServersOnEveryNetworkAreFoundAndEachStandsOnce) {
  Discovery discovery;
  const Machine& on_two_networks = add_neighbour(1);
  plug(on_two_networks, 2);
  serve(on_two_networks, 7777, "attic");
  serve(on_two_networks, 7778, "basement", "0.0.0.0");
  serve(add_neighbour(3), 7777, "cellar");
  serve(here(), 7777, "den");
  const Texts expected{"10.1.0.2:7777 attic", "10.1.0.2:7778 basement", "10.3.0.2:7777 cellar", "10.1.0.1:7777 den"};
  EXPECT_EQ(search(discovery, expected), expected);
}

TEST_F(Discovering, ServersAreFoundOverIpv6AndShownByIpv4IfTheyHaveBoth) {
  Discovery discovery;
  serve(add_neighbour(1, Family::ipv6), 7777, "attic");
  const Machine& on_both = add_neighbour(2, Family::ipv6);
  plug(on_both, 3);
  serve(on_both, 7777, "basement");
  serve(here(), 7777, "den", "::1");
  const Texts expected{"[fe80::2%cable1]:7777 attic", "10.3.0.2:7777 basement", "[::1]:7777 den"};
  EXPECT_EQ(search(discovery, expected), expected);
}

TEST_F(Lan, AnUnreachableAddressHarmsNoOtherLink) {
  Rig rig{Medium::udp};
  rig.client->connect(resolve("10.9.9.9"));
  rig.connect();
  rig.run(300ms);
  rig.client.send(Channel::control, "still here");
  rig.run_until([&] { return rig.server.got(Channel::control) == Texts{"still here"}; });
  EXPECT_THROW(open_udp(resolve("10.9.9.9")), std::runtime_error);
}

}  // namespace
}  // namespace netcore::test
