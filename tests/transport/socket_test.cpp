// The seam below ENet: UDP in both families, several sockets at once, and sockets of a user's own.
#include "netcore/socket.hpp"

#include <gmock/gmock.h>

#include "lan.hpp"
#include "listening.hpp"
#include "transport/memory_router.hpp"

namespace netcore::test {
namespace {

using Role = detail::MemoryRouter::Role;

TEST(Udp, ABatchLeavesAndArrivesInOrderPastADatagramThatIsRefused) {
  const auto sender = open_udp(any_loopback_port);
  const auto receiver = open_udp(any_loopback_port);
  const Texts sent = numbered(150);
  for (const std::string& text : sent) {
    sender->send({receiver->address()}, view_of(text));
    if (text.ends_with('7')) sender->send({any_loopback_port}, view_of(text));  // Nothing can be sent to port 0.
  }
  sender->flush();

  Texts received;
  test_support::eventually([&] {
    while (const auto datagram = receiver->receive()) received.push_back(text_of(datagram->bytes));
    return received.size() >= sent.size();
  });
  EXPECT_EQ(received, sent);
}

TEST(Udp, NobodySleepsOnDatagramsThatWereAlreadyRead) {
  const auto socket = open_udp(any_loopback_port);
  for (const std::string& text : numbered(2)) socket->send({socket->address()}, view_of(text));
  socket->flush();
  const auto limit_after_one = [&] {
    test_support::eventually([&] { return socket->receive().has_value(); });
    WaitSet set{.limit = 1s};
    socket->prepare_wait(set);
    return set.limit;
  };
  EXPECT_EQ(limit_after_one(), 0s);
  EXPECT_EQ(limit_after_one(), 1s);
}

TEST_F(Lan, AServerAnswersFromTheAddressThatWasDialled) {
  const Machine& neighbour = add_neighbour(1);
  for (const char* address : {"10.1.0.3/24", "fd00::1/64", "fd00::3/64", "fe80::1/64", "fe80::3/64"}) {
    here().ip({"address", "add", address, "dev", "cable1", "nodad"});
  }
  for (const char* address : {"fd00::2/64", "fe80::2/64"})
    neighbour.ip({"address", "add", address, "dev", "cable1", "nodad"});

  End both{listen_with({})};
  End ipv4_only{listen_with({.bind = "0.0.0.0", .port = 7778})};
  for (const char* host : {"10.1.0.1", "10.1.0.3", "fd00::1", "fd00::3", "fe80::1%cable1", "fe80::3%cable1"}) {
    const Address address = on(neighbour, [&] { return resolve(host); });
    const auto client = [&] { return End{open_enet({})}; };
    EXPECT_TRUE(plays_at(address, both, on(neighbour, client))) << host;
    EXPECT_EQ(both->remote_address(both.link()).ipv6.has_value(), address.ipv6.has_value());
    if (address.ipv6) continue;
    EXPECT_TRUE(plays_at(resolve(host, 7778), ipv4_only, on(neighbour, client))) << host;
  }
  EXPECT_TRUE(plays_at(both->local_address(), both));
}

TEST_F(Lan, ANameIsListenedOnAtAllItsAddresses) {
  End server{listen_with({.bind = "localhost", .port = 0})};
  for (const Address& address : resolve_all("localhost", server->local_address().port)) {
    EXPECT_TRUE(plays_at(address, server)) << to_string(address);
  }
}

TEST(Sockets, OneServerListensOnSeveralOfAnyKind) {
  const auto router = std::make_shared<detail::MemoryRouter>(1);
  const auto udp = open_udp(any_loopback_port);
  End server{listen_with({.bind = "", .sockets = {router->open(memory_server, Role::server), udp}})};
  EXPECT_EQ(server->local_address(), memory_server);
  EXPECT_TRUE(plays_at(udp->address(), server));
  EXPECT_TRUE(
      plays_at(memory_server, server, {open_enet({.sockets = {router->open(router->fresh_address(), Role::client)}})}));
  EXPECT_THROW(open_enet({.sockets = {nullptr}}), std::invalid_argument);
}

TEST(Sockets, AWaitEndsWhicheverOfThemIsReached) {
  const std::vector sockets{open_udp(any_loopback_port), open_udp(any_loopback_port)};
  End server{listen_with({.bind = "", .sockets = sockets})};
  for (const auto& socket : sockets) {
    PlainSocket{}.send(socket->address(), Bytes(1));
    const Time start = now();
    server->wait(60s);
    EXPECT_LT(now() - start, 30s);
    server.step(now());
  }
  EXPECT_EQ(server->traffic().datagrams_received, 2);
}

TEST(Sockets, ConnectionsAreLimitedByIpv6Subnet) {
  const auto router = std::make_shared<detail::MemoryRouter>(1);
  const Address address = resolve("2001:db8::1");
  End server{listen_with(
      {.bind = "", .limits = {.connections_per_address = 2}, .sockets = {router->open(address, Role::server)}})};
  const auto client_at = [&](const char* host) {
    return End{open_enet({.sockets = {router->open(resolve(host), Role::client)}})};
  };
  EXPECT_TRUE(plays_at(address, server, client_at("2001:db8:0:1::1")));
  EXPECT_TRUE(plays_at(address, server, client_at("2001:db8:0:1::2")));

  End third = client_at("2001:db8:0:1::3");
  third->connect(address);
  EXPECT_TRUE(step_until({&third, &server}, [&] { return server->traffic().rejected > 0; }));
  EXPECT_EQ(server.links.size(), 2);
  EXPECT_TRUE(plays_at(address, server, client_at("2001:db8:0:2::3")));
}

/// Writes down all that is sent through it.
class RecordingSocket final : public DatagramSocket {
 public:
  RecordingSocket(std::shared_ptr<DatagramSocket> inner, Texts& wire) : inner_{std::move(inner)}, wire_{wire} {}

  void update(Time now) override { inner_->update(now); }
  std::optional<Received> receive() override { return inner_->receive(); }
  void prepare_wait(WaitSet& set) const override { inner_->prepare_wait(set); }
  [[nodiscard]] Address address() const override { return inner_->address(); }

  void send(const Path& path, ByteView bytes) override {
    wire_.push_back(text_of(bytes));
    inner_->send(path, bytes);
  }

 private:
  std::shared_ptr<DatagramSocket> inner_;
  Texts& wire_;
};

/// Every datagram of a link that connects, carries messages of every size over a bad network, and closes.
Texts wire_with_seed(std::uint64_t seed) {
  Texts wire;
  const auto router = std::make_shared<detail::MemoryRouter>(seed);
  const auto recorded = [&](const Address& address, Role role) {
    return std::make_shared<RecordingSocket>(router->open(address, role), wire);
  };
  router->set_conditions(memory_server, LinkConditions::even(40ms, 0.1, 10ms));
  Rig rig{Medium::memory};
  rig.server.transport = open_enet({.is_server = true,
                                    .sockets = {recorded(memory_server, Role::server)},
                                    .receive_time = std::nullopt,
                                    .seed = seed});
  rig.client.transport = open_enet(
      {.sockets = {recorded(router->fresh_address(), Role::client)}, .receive_time = std::nullopt, .seed = seed});
  rig.connect();
  for (std::size_t size = 0; size <= max_live_size + sealing_allowance; size += 30) {
    rig.client.send(Channel::live, std::string(size, 'l'));
    rig.client.send(Channel::control, std::string(size, 'c'));
    rig.server.send(Channel::history, std::string(13 * size, 'h'));
    rig.run(10ms);
  }
  rig.run_until([&] { return rig.server->backlog(rig.server.link()) == 0; });
  rig.client->close(rig.client.link());
  rig.run(1s);
  return wire;
}

TEST(Sockets, OneSeedGivesTheSameDatagrams) {
  EXPECT_TRUE(wire_with_seed(3) == wire_with_seed(3));
  EXPECT_FALSE(wire_with_seed(3) == wire_with_seed(4));
}

TEST(Sockets, DatagramsInATunnelFillTheNarrowestIpv6PathAndNoMore) {
  const Texts wire = wire_with_seed(1);
  constexpr std::size_t tunnel_header = 4;
  EXPECT_EQ(std::ranges::max(wire, {}, &std::string::size).size() + tunnel_header, 1280 - 40 - 8);
}

}  // namespace
}  // namespace netcore::test
