// Addresses, and finding servers. Whatever broadcasts runs in network namespaces of the test's own.
#include "netcore/discovery.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sched.h>
#include <unistd.h>

#include <list>

#include "rig.hpp"
#include "support/process.hpp"
#include "transport/discovery_wire.hpp"

namespace netcore::test {
namespace {

TEST(Addresses, ReadAsPeopleTypeThem) {
  EXPECT_EQ(to_string(resolve("192.168.1.255:80")), "192.168.1.255:80");
  EXPECT_EQ(resolve(" 10.0.0.1\r\n"), (Address{0x0a000001, default_port}));
  EXPECT_EQ(resolve("0.0.0.0", 65535), (Address{0, 65535}));
  EXPECT_EQ(resolve("localhost:0"), any_loopback_port);
}

TEST(Addresses, OtherTextIsRefusedBeforeAnyLookUp) {
  for (const char* text : {"", ":7", "1.2.3", "1.2.3.4.5", "1..3.4", "256.1.1.1", "7777",
                           "localhost:", "localhost:65536", "localhost:-1", "localhost:7x", "a b", "udp://localhost"}) {
    EXPECT_THROW(resolve(text), std::invalid_argument) << text;
  }
}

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

/// Each machine is a network namespace with no name, which goes when the test does.
class Lan : public testing::Test {
 protected:
  void SetUp() override {
    if (unshare(CLONE_NEWNET) != 0) GTEST_SKIP() << "network namespaces need root";
    left_home_ = true;
    machines_.push_back(this_namespace());
    ip({"link", "set", "lo", "up"});
  }

  void TearDown() override {
    if (left_home_) setns(home_, CLONE_NEWNET);
    for (const int machine : machines_) close(machine);
    close(home_);
  }

  /// A new machine that shares only the network 10.N.0.0/24 with the first. There is no default route.
  int add_neighbour(int number) {
    if (unshare(CLONE_NEWNET) != 0) throw std::runtime_error("no namespace");
    const int machine = machines_.emplace_back(this_namespace());
    plug(machine, number);
    return machine;
  }

  void plug(int machine, int number) {
    const std::string cable = "cable" + std::to_string(number);
    const std::string network = "10." + std::to_string(number) + ".0.";
    enter(machines_[0]);
    const std::string far_end = "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(machine);
    ip({"link", "add", "name", cable, "type", "veth", "peer", "name", cable, "netns", far_end});
    for (const int side : {machine, machines_[0]}) {
      enter(side);
      ip({"address", "add", network + (side == machine ? "2/24" : "1/24"), "dev", cable});
      ip({"link", "set", cable, "up"});
    }
  }

  void serve(int machine, std::uint16_t port, const std::string& name) {
    enter(machine);
    const ServerCard card{name, "walk", 2, 8, servers.size() + 1};
    const auto answer = [card](Address, ByteView query) { return answer_discovery(query, card); };
    servers.push_back({open_enet({.listen = Address{.port = port}, .answer_query = answer})});
    enter(machines_[0]);
  }

  [[nodiscard]] int this_machine() const { return machines_[0]; }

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
  static int this_namespace() { return open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC); }

  static void enter(int machine) {
    if (setns(machine, CLONE_NEWNET) != 0) throw std::runtime_error("cannot enter a namespace");
  }

  static void ip(test_support::Arguments words) {
    words.insert(words.begin(), "ip");
    test_support::Process command{words};
    if (command.wait() != 0) throw std::runtime_error("ip failed: " + command.errors());
  }

  int home_ = this_namespace();
  bool left_home_ = false;
  std::vector<int> machines_;
  Time time_{};
};

TEST_F(Lan, AServerOnThisMachineIsFoundWithNoNetworkAndLeavesTheListWhenItStops) {
  serve(this_machine(), 7786, "mine");
  serve(this_machine(), 7787, "out of range");
  Discovery discovery;
  const Texts expected{"127.0.0.1:7786 mine"};
  ASSERT_EQ(search(discovery, expected), expected);
  const FoundServer found = discovery.servers()[0];
  EXPECT_EQ(std::tuple(found.game, found.players, found.max_players), std::tuple("walk", 2, 8));
  EXPECT_GE(found.ping, 100ms);

  servers.pop_front();
  EXPECT_EQ(search(discovery, {}), Texts{});
}

TEST_F(Lan, ServersOnEveryNetworkAreFoundAndEachStandsOnce) {
  Discovery discovery;
  const int on_two_networks = add_neighbour(1);
  plug(on_two_networks, 2);
  serve(on_two_networks, 7777, "attic");
  serve(on_two_networks, 7778, "basement");
  serve(add_neighbour(3), 7777, "cellar");
  serve(this_machine(), 7777, "den");
  const Texts expected{"10.1.0.2:7777 attic", "10.1.0.2:7778 basement", "10.3.0.2:7777 cellar", "10.1.0.1:7777 den"};
  EXPECT_EQ(search(discovery, expected), expected);
}

TEST_F(Lan, AnUnreachableAddressHarmsNoOtherLink) {
  Rig rig{Medium::enet};
  rig.client->connect(resolve("10.9.9.9"));
  rig.connect();
  rig.run(300ms);
  rig.client.send(Channel::control, "still here");
  rig.run_until([&] { return rig.server.got(Channel::control) == Texts{"still here"}; });
  EXPECT_THROW(open_enet({.listen = resolve("10.9.9.9")}), std::runtime_error);
}

}  // namespace
}  // namespace netcore::test
