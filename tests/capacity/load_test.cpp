#include <gtest/gtest.h>

#include "bots.hpp"
#include "platform/network.hpp"
#include "server_app/socket_batch.hpp"
#include "support/process.hpp"
#include "transport/enet_transport.hpp"

namespace capacity_test {
namespace {

using namespace netcore;
using namespace std::chrono_literals;

// Keeps the server busy for this long with each tick that it runs.
void slow_ticks_to(WalkMatch& match, Duration cost) {
  match.serve([&match, cost, ticks = match.server().stats().ticks](Server& server) mutable {
    const std::uint64_t before = std::exchange(ticks, server.stats().ticks);
    if (ticks > before) match.freeze_server(cost * static_cast<int>(ticks - before));
  });
}

class Overload : public ::testing::TestWithParam<Mode> {};

TEST_P(Overload, TicksRunLateNobodyDesyncsAndAllRecover) {
  WalkMatch match{{.players = 3, .mode = GetParam(), .link = LinkConditions::even(100ms)}};
  let_bots_play(match);
  match.run(3s);
  const ServerStats calm = match.server().stats();
  EXPECT_EQ(calm.late_ticks, 0U);

  slow_ticks_to(match, 100ms);
  match.run(20s);
  const ServerStats overloaded = match.server().stats();
  EXPECT_NEAR(static_cast<double>(overloaded.ticks - calm.ticks), 200, 10);
  EXPECT_GT(overloaded.late_ticks, 100U);
  EXPECT_EQ(overloaded.players, 3);

  match.serve(nullptr);
  match.run(5s);
  const ServerStats recovered = match.server().stats();
  const std::uint64_t inputs_late = match.client(0).stats().inputs_late;
  EXPECT_LE(recovered.ticks - overloaded.ticks, 106U) << "the time that was lost must not be raced through";

  match.run(10s);
  EXPECT_EQ(match.server().stats().ticks - recovered.ticks, 200U);
  EXPECT_EQ(match.server().stats().late_ticks, recovered.late_ticks);
  EXPECT_EQ(match.server().stats().desyncs, 0U);
  EXPECT_EQ(match.client(0).stats().inputs_late, inputs_late);
  EXPECT_EQ(match.client(0).stats().reconnects, 0U);
  EXPECT_LT(match.client(0).stats().input_slack, 100ms);
  EXPECT_TRUE(match.all_agree());
}

INSTANTIATE_TEST_SUITE_P(, Overload, ::testing::Values(Mode::frame, Mode::state),
                         [](const auto& mode) { return std::string{name_of(mode.param)}; });

class BatchedSocket : public ::testing::Test {
 public:
  void SetUp() override {
    client->connect(server->local_address());
    ASSERT_TRUE(test_support::eventually([this] {
      receive(*client);
      receive(*server);
      return links.size() == 2;
    }));
  }

  // One update, and the number in each message that it brought.
  std::vector<int> receive(Transport& transport) {
    std::vector<int> numbers;
    transport.update(now());
    while (const auto event = transport.poll()) {
      if (event->kind == TransportEvent::Kind::connected) links[&transport] = event->link;
      if (event->kind == TransportEvent::Kind::received) numbers.push_back(std::to_integer<int>(event->data.back()));
    }
    return numbers;
  }

  // A datagram for each.
  std::vector<int> send_numbers(Transport& transport, int count) {
    std::vector<int> numbers;
    for (int number = 0; number < count; ++number) {
      transport.send(links[&transport], Channel::live, Bytes{static_cast<std::byte>(number)});
      transport.flush();
      numbers.push_back(number % 256);
    }
    return numbers;
  }

  std::unique_ptr<Transport> server = open_enet({.listen = resolve("127.0.0.1", 0), .receive_time = 1min});
  std::unique_ptr<Transport> client = open_enet({.receive_time = 1min});
  std::map<Transport*, LinkId> links;
};

TEST_F(BatchedSocket, OneUpdateReadsAllThatWaits) {
  // ENet stops reading at an error, with the rest of the batch neither handled nor in the socket.
  const platform::UdpSocket stranger{Address{}};
  stranger.send(server->local_address(), Bytes(5000));
  stranger.send(server->local_address(), {});
  const std::vector<int> sent = send_numbers(*client, 40);

  const server_app::SocketBatch batch;
  EXPECT_EQ(receive(*server), sent);
  EXPECT_GE(server->traffic().rejected, 1U);
}

// ENet reports this at once, and so meets the batch's pause only in its next call.
TEST_F(BatchedSocket, AnAcknowledgedCloseStrandsNothingBehindIt) {
  const std::unique_ptr<Transport> leaver = open_enet({});
  leaver->connect(server->local_address());
  const LinkId stayer = links[server.get()];
  ASSERT_TRUE(test_support::eventually([&] {
    receive(*leaver);
    receive(*server);
    return links[server.get()] != stayer;
  }));
  server->close(links[server.get()]);
  server->flush();
  receive(*leaver);
  const std::vector<int> sent = send_numbers(*client, 40);

  const server_app::SocketBatch batch;
  EXPECT_EQ(receive(*server), sent);
}

TEST_F(BatchedSocket, AllThatIsSentLeavesInOrder) {
  server_app::SocketBatch batch;
  const std::vector<int> sent = send_numbers(*server, 150);
  batch.flush();

  EXPECT_EQ(receive(*client), sent);
}

}  // namespace
}  // namespace capacity_test
