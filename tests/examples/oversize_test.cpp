// What a game's author is told when a command or a world outgrows its limit.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "netcore/testing/match.hpp"

namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

// Each command makes the world 4,096 times its own size.
struct Hoard {
  static constexpr netcore::GameId id{"hoard", 1};
  using Command = std::string;
  using Shared = std::string;

  static void step(netcore::World<Hoard>& world, const netcore::Frame<Hoard>& frame) {
    for (const auto& order : frame.commands()) world.shared.assign(order.command.size() * 4096, 'x');
  }
};

TEST(Oversize, ACommandIsRefusedAtOnceAndPlayGoesOn) {
  netcore::testing::Match<Hoard> match{{.players = 1}};
  ASSERT_TRUE(match.settle());
  const std::string huge(netcore::max_command_size + 1, 'x');

  EXPECT_THAT([&] { match.client(0).send(huge); }, ThrowsMessage<std::length_error>(HasSubstr("limit of 4096")));
  EXPECT_THAT([&] { match.room().submit(huge); }, ThrowsMessage<std::length_error>(HasSubstr("limit of 8192")));
  EXPECT_TRUE(match.settle());
}

TEST(Oversize, AWorldClosesItsRoomWithTheReason) {
  netcore::MemoryNetwork network;
  netcore::Server server{{.encrypt = false}, network.listen({1, netcore::default_port})};
  server.host(Hoard{});
  server.open_room<Hoard>("main");
  netcore::Client<Hoard> client{
      {.address = to_string(server.address()), .tuning = {.predict = false}, .encrypt = false}, {}, network.open()};

  bool grown = false;
  for (netcore::Time now{1h}; now < netcore::Time{1h + 5s} && !client.why_out(); now += 50ms) {
    server.update(now);
    client.update(now);
    if (client.status() != netcore::Status::playing || std::exchange(grown, true)) continue;
    server.room<Hoard>("main")->submit(std::string(netcore::max_world_size / 4096, 'x'));
  }

  EXPECT_THAT(client.why_out().value().text, HasSubstr("the world is larger than the limit of 16 MiB"));
}

}  // namespace
