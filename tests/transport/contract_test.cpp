// What every transport promises: in memory and on UDP, with and without encryption.
#include <gtest/gtest.h>

#include <set>
#include <tuple>

#include "rig.hpp"
#include "security/crypto.hpp"

namespace netcore::test {
namespace {

using Kind = std::tuple<Medium, bool>;

class AnyTransport : public testing::TestWithParam<Kind>, public Rig {
 protected:
  AnyTransport() : Rig(std::get<Medium>(GetParam())) {
    if (std::get<bool>(GetParam())) encrypt(make_secret_key());
  }
};

std::string name_of_kind(const testing::TestParamInfo<Kind>& kind) {
  return std::string{std::get<Medium>(kind.param) == Medium::memory ? "Memory" : "Udp"} +
         (std::get<bool>(kind.param) ? "Encrypted" : "Plain");
}

INSTANTIATE_TEST_SUITE_P(, AnyTransport,
                         testing::Combine(testing::Values(Medium::memory, Medium::udp), testing::Bool()), name_of_kind);

TEST_P(AnyTransport, CarriesEmptyAndLargestMessagesBothWaysOnEachChannel) {
  connect();
  for (const Channel channel : {Channel::live, Channel::control, Channel::history}) {
    const Texts messages{"", "hello", std::string(size_limit(channel), 'x')};
    for (const std::string& message : messages) {
      client.send(channel, message);
      server.send(channel, message);
    }
    run_until([&] { return client.got(channel).size() == 3 && server.got(channel).size() == 3; });
    EXPECT_EQ(client.got(channel), messages);
    EXPECT_EQ(server.got(channel), messages);
    EXPECT_THROW(client.send(channel, std::string(size_limit(channel) + sealing_allowance + 1, 'x')),
                 std::length_error);
  }
  EXPECT_EQ(client->remote_address(client.link()), target());
  EXPECT_EQ(client->traffic().rejected + server->traffic().rejected, 0);
}

TEST_P(AnyTransport, ReliableMessagesArriveOnceAndInOrderOverAnAwfulLink) {
  const LinkFaults awful{
      .delay = 5ms, .jitter = 4ms, .loss = 0.1, .burst_loss = 0.01, .duplication = 0.2, .reordering = 0.1};
  set({awful, awful});
  connect();
  const Texts orders = numbered(100);
  const Texts pieces = numbered(30, 3000);
  for (const std::string& order : orders) {
    client.send(Channel::control, order);
    step();
  }
  for (const std::string& piece : pieces) server.send(Channel::history, piece);
  EXPECT_GE(server->backlog(server.link()), 90000);

  run_until([&] { return client->backlog(client.link()) + server->backlog(server.link()) == 0; });
  EXPECT_EQ(server.got(Channel::control), orders);
  EXPECT_EQ(client.got(Channel::history), pieces);
}

TEST_P(AnyTransport, ALostReliableMessageHoldsUpNoOtherChannel) {
  set(LinkConditions::even(100ms));
  connect();
  run_until([&] { return client->backlog(client.link()) == 0; });
  set({.cut = true});
  server.send(Channel::history, "lost at first");
  step();
  set({});
  server.send(Channel::history, "behind it");
  server.send(Channel::control, "order");
  server.send(Channel::live, "tick");
  server->flush();
  server.frozen = true;

  run_until([&] { return !client.got(Channel::live).empty() && !client.got(Channel::control).empty(); });
  EXPECT_EQ(client.got(Channel::history), Texts{});
  server.frozen = false;
  run_until([&] { return client.got(Channel::history) == Texts{"lost at first", "behind it"}; });
}

TEST_P(AnyTransport, AGoodbyeIsDeliveredBeforeTheLinkCloses) {
  connect();
  set(LinkConditions::even(4ms, 0.5));
  const Texts goodbye = numbered(10, 1000);
  for (const std::string& line : goodbye) server.send(Channel::control, line);
  server->close(server.link());
  server->close(server.link());
  server.send(Channel::control, "too late");
  EXPECT_TRUE(server->closing());

  run(60ms);
  set({});
  run_until([&] { return !client.closings.empty(); });
  skip(closing_time);
  step();
  EXPECT_FALSE(server->closing());
  EXPECT_EQ(client.got(Channel::control), goodbye);
  EXPECT_EQ(client.closings, Texts{""});
  EXPECT_EQ(server.closings, Texts{});
}

TEST_P(AnyTransport, ClosingGivesUpOnAPeerThatIsGone) {
  connect();
  set({.cut = true});
  server.send(Channel::control, "goodbye");
  server->close(server.link());
  step();
  EXPECT_TRUE(server->closing());
  skip(closing_time);
  step();
  EXPECT_FALSE(server->closing());
  EXPECT_EQ(server.closings, Texts{});
}

TEST_P(AnyTransport, ADroppedLinkIsSilentAndItsIdIsNeverUsedAgain) {
  for (std::size_t round = 1; round <= 20; ++round) {
    connect();
    server.send(Channel::control, "unheard");
    client->drop(client.link());
    client.send(Channel::control, "unsent");
    run_until([&] { return server.closings.size() == round; });
  }
  EXPECT_EQ(std::set(server.links.begin(), server.links.end()).size(), 20);
  EXPECT_EQ(std::set(client.links.begin(), client.links.end()).size(), 20);
  EXPECT_EQ(client.closings, Texts{});
  EXPECT_EQ(client.got(Channel::control), Texts{});
  EXPECT_EQ(server.got(Channel::control), Texts{});
  EXPECT_EQ(server->backlog(server.link()), 0);
  EXPECT_EQ(server->remote_address(server.link()), Address{});
}

TEST_P(AnyTransport, ALinkOutlastsAnOutageButNotAPeerThatNeverAcknowledges) {
  connect();
  set({.cut = true});
  server.send(Channel::control, "delayed");
  run(5ms);
  skip(25s);
  run(5ms);
  EXPECT_EQ(client.got(Channel::control), Texts{});
  set({});
  run_until([&] { return server->backlog(server.link()) == 0; });
  EXPECT_EQ(client.got(Channel::control), Texts{"delayed"});

  set({.cut = true});
  server.send(Channel::control, "never");
  for (int steps = 0; steps < 2; ++steps) step();
  skip(patience + 1s);
  step();
  EXPECT_EQ(server.closings, Texts{""});
}

TEST_P(AnyTransport, EightConnectsCanBeInFlightBesideTheOldLink) {
  connect();
  set({.cut = true});
  std::vector<LinkId> attempts;
  for (int attempt = 0; attempt < 8; ++attempt) attempts.push_back(client->connect(target()));
  step();
  client->close(attempts.back());  // The server has 8 links.
  set({});
  run_until([&] { return client.links.size() == 8 && server.links.size() == 8; });
  EXPECT_EQ(client.closings, Texts{});
}

TEST_P(AnyTransport, AConnectSurvivesTheLossOfEachOfItsSteps) {
  client->connect(target());
  for (const bool up : {true, false, true, false}) {
    set({.up = {.loss = up ? 1.0 : 0.0}, .down = {.loss = up ? 0.0 : 1.0}});
    run(280ms);
  }
  set({});
  run_until([&] { return client.links.size() == 1 && server.links.size() == 1; });
}

TEST_P(AnyTransport, ASteadyTickCostsOneDatagramAndItsHeaders) {
  connect();
  run_until([&] { return client->backlog(client.link()) + server->backlog(server.link()) == 0; });
  run(100ms);
  const Traffic before = server->traffic();
  for (int tick = 0; tick < 25; ++tick) {
    server.send(Channel::live, std::string(10, 'a'));
    server.send(Channel::live, std::string(20, 'b'));
    run(25ms);
  }
  const std::size_t sealing = std::get<bool>(GetParam()) ? 18 : 0;
  EXPECT_EQ(server->traffic().datagrams_sent - before.datagrams_sent, 25);
  EXPECT_EQ(server->traffic().bytes_sent - before.bytes_sent, 25 * (28 + 2 + 2 * (8 + sealing) + 30));
  EXPECT_EQ(server->traffic().datagrams_received, before.datagrams_received);
  run_until([&] { return client->traffic().bytes_received == server->traffic().bytes_sent; });
}

}  // namespace
}  // namespace netcore::test
