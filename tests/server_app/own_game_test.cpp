// examples/arena/server.cpp is the whole of the program that these tests start.
#include <gmock/gmock.h>

#include "arena/arena.hpp"
#include "server_app/probes.hpp"

namespace server_app {
namespace {

using test_support::Process;
using testing::HasSubstr;

arena::Client play(Process& server, const std::string& room, netcore::Mode mode = netcore::Mode::state) {
  arena::Client client{
      {.address = announced(server, "address"), .mode = mode, .join = netcore::JoinOptions{.room = room}}};
  test_support::eventually([&] {
    client.update(netcore::now());
    return client.status() == netcore::Status::playing || client.why_out();
  });
  return client;
}

TEST(OwnGame, GetsTheWholeProgramWithItsOwnSettings) {
  const test_support::TempDir folder;
  const std::string config =
      folder.write("server.toml", "[[lobby]]\nname = 'usual'\n[[lobby]]\nname = 'big'\nplayers_to_start = 6");
  Process server{{test_support::program("example-arena-server"), "--bind", "127.0.0.1", "--port", "0", "--config",
                  config, "--players-to-start", "3", "--metrics-port", "0"}};
  server.wait_for_output("listening on ");

  const arena::Client usual = play(server, "usual/main");
  ASSERT_NE(usual.confirmed(), nullptr);
  EXPECT_EQ(usual.confirmed()->settings().players_to_start, 3);
  EXPECT_EQ(usual.room().tick_rate, arena::tick_rate);
  EXPECT_EQ(play(server, "big/main").confirmed()->settings().players_to_start, 6);
  EXPECT_TRUE(test_support::eventually([&] { return metric(server, "netcore_rooms") == 2; }));
}

TEST(OwnGame, KeepsItsSecretsUnlessTheOperatorNamesTheFrameFeed) {
  const test_support::TempDir folder;
  const std::string config =
      folder.write("server.toml", "[[lobby]]\nname = 'usual'\n[[lobby]]\nname = 'open'\nmodes = 'both'");
  Process server{
      {test_support::program("example-arena-server"), "--bind", "127.0.0.1", "--port", "0", "--config", config}};

  EXPECT_THAT(server.wait_for_error(R"(lobby_opened lobby="usual")"), HasSubstr("presence"));
  EXPECT_EQ(play(server, "usual/main", netcore::Mode::frame).why_out().value().reason, netcore::Reason::mode_forbidden);
  EXPECT_EQ(play(server, "open/main", netcore::Mode::frame).status(), netcore::Status::playing);
}

TEST(OwnGame, HasNoneOfWalksFlags) {
  Process help{{test_support::program("example-arena-server"), "--help"}};
  EXPECT_EQ(help.wait(), 0);
  EXPECT_THAT(help.output(), testing::AllOf(HasSubstr("--players-to-start"), HasSubstr("--agones"),
                                            testing::Not(HasSubstr("--map")), testing::Not(HasSubstr("Walk"))));
}

}  // namespace
}  // namespace server_app
