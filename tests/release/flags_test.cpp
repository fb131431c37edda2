// The headless programs, each with every flag that it offers. tests/demo/release_test.cpp has the demo.
#include <gmock/gmock.h>

#include <sstream>

#include "support/programs.hpp"

namespace release {
namespace {

using namespace test_support;
using testing::HasSubstr;

// Words are parted by spaces. The first names a program.
Arguments command(const std::string& line) {
  std::istringstream text{line};
  Arguments words;
  for (std::string word; text >> word;) words.push_back(words.empty() ? program(word) : word);
  return words;
}

void expect_keys(const std::string& json, std::initializer_list<std::string> keys) {
  for (const std::string& key : keys) EXPECT_THAT(json, HasSubstr('"' + key + '"'));
}

class ReleasedFlags : public testing::Test {
 protected:
  Process start(const std::string& line) const { return Process{command(line), {}, folder.path()}; }

  std::string output_of(const std::string& line) const {
    Process process = start(line);
    EXPECT_EQ(process.wait(), 0) << line << '\n' << process.errors();
    return process.output();
  }

  static std::string address_of(Process& server) {
    const std::string line = server.wait_for_output("listening on ");
    return line.substr(line.rfind(' ') + 1);
  }

  TempDir folder;
};

TEST_F(ReleasedFlags, HelpAndVersion) {
  for (const std::string name : {"netcore-server", "walk-bots", "walk-replay", "example-arena", "example-duel",
                                 "example-zone", "example-zone-client"}) {
    EXPECT_THAT(output_of(name + " --help"), HasSubstr("Usage"));
    EXPECT_THAT(output_of(name + " --version"),
                testing::ContainsRegex(test_support::on_windows ? R"(\d+\.\d+\.\d+)" : R"([0-9]+\.[0-9]+\.[0-9]+)"));
  }
}

TEST_F(ReleasedFlags, AServerItsBotsAndTheirReplays) {
  folder.write("server.toml", "");
  folder.write("password", "gate\n");
  Process server = start(
      "netcore-server --config server.toml --bind 127.0.0.1 --port 0 --name pit --no-discovery --encryption "
      "--password-file password --max-players 9 --max-per-address 9 --relay --data-dir data --log-format json "
      "--log-level info --metrics-port 0 --metrics-bind 127.0.0.1 --no-agones --agones-idle 5 --seconds 120 "
      "--tick-rate 30 --room-size 2 --spectators 1 --modes frame,state --map open:20 --sight 8 --round-seconds 30 "
      "--seat-expiry 30 --room-expiry 30 --input-wait 10");
  const std::string bots = "walk-bots --connect " + address_of(server) + " --password gate --room-password lock --json";
  const std::string started = server.wait_for_error("public_key");
  const std::string key = started.substr(started.find("public_key") + 13, 64);

  Process players = start(bots + " --server-key " + key +
                          " --encryption --room den --name digger --count 4 --per-room 2 --mode both "
                          "--join history --seed 3 --seat seats --trace trace --record bot.replay");
  ASSERT_TRUE(eventually([&] { return lines_of(read_file(folder.file("trace"))).size() > 400; })) << players.errors();
  Process watcher =
      start(bots + " --room den-0 --spectate --join keyframe --switch-every 1 --load --seconds 120 --trace watched");
  EXPECT_TRUE(eventually([&] { return !read_file(folder.file("watched")).empty(); })) << watcher.errors();
  EXPECT_EQ(watcher.stop(), 0);
  EXPECT_EQ(players.stop(), 0);
  expect_keys(read_file(folder.file("trace")), {"ms", "room", "player", "feed", "tick", "walkers"});
  expect_keys(players.output(), {"bots", "joined", "desyncs", "reconnects", "ticks_confirmed", "inputs_late_percent",
                                 "failed", "seconds", "corrections", "bytes_sent", "bytes_received"});
  EXPECT_EQ(server.stop(), 0);

  EXPECT_THAT(output_of("walk-replay info bot.replay --json"), HasSubstr("\"ticks\""));
  EXPECT_NE(output_of("walk-replay verify bot.replay"), "");
  EXPECT_NE(output_of("walk-replay diff bot.replay bot.replay"), "");
}

// On loopback, discovery stays off. --agones is in the tests that have a sidecar.
TEST_F(ReleasedFlags, TheOtherSideOfEachSwitch) {
  Process server =
      start("netcore-server --bind 127.0.0.1 --port 0 --discovery --no-encryption --no-relay --password a");
  const Process bots = start("walk-bots --connect " + address_of(server) + " --no-encryption --password a");
  EXPECT_THAT(server.wait_for_error("player_joined"), HasSubstr("default/main"));
}

TEST_F(ReleasedFlags, ThePasswordsVariableAndExitStatuses) {
  RunningServer server{{}, {{"NETCORE_PASSWORD", "gate"}}};
  const Arguments bots = command("walk-bots --connect " + server.address());
  EXPECT_EQ(Process{bots}.wait(), 1);
  const Process admitted{bots, {{"NETCORE_PASSWORD", "gate"}}};
  server.wait_for_error("player_joined");

  EXPECT_EQ(start("netcore-server --bind 127.0.0.1 --port " + server.port()).wait(), 1);
  EXPECT_EQ(start("netcore-server --tick-rate 0").wait(), 2);
  EXPECT_EQ(start("walk-replay verify missing.replay").wait(), 2);
}

TEST_F(ReleasedFlags, ThePlanner) {
  const std::string plan =
      "netcore-server plan --input-bytes 2 --players 3 --tick-rate 10 --rooms 5 --lobbies 7 --round-trip 50 "
      "--changes 4 --in-sight 2 --delta-bytes 9 --json";
  EXPECT_THAT(output_of(plan + " --encryption"), testing::ContainsRegex("\"input_bytes_per_second\": ?2100"));
  expect_keys(output_of(plan), {"players", "textbook", "frame", "state", "both", "player", "total", "up", "down",
                                "bytes_per_second", "megabytes_per_second", "megabits_per_second"});
  EXPECT_NE(output_of(plan + " --no-encryption"), output_of(plan));
}

// --check is in the examples' own tests.
TEST_F(ReleasedFlags, TheExamples) {
  Process arena = start("example-arena --serve --state --bind 127.0.0.1 --port 0 --seconds 120");
  EXPECT_THAT(address_of(arena), testing::StartsWith("127.0.0.1:"));

  RunningServer relay{{"--relay"}};
  const Process duel = start("example-duel --connect " + relay.address() + " --room ring --seconds 120");
  EXPECT_THAT(relay.wait_for_error("player_joined"), HasSubstr("relay/ring"));

  Process zone = start("example-zone --bind 127.0.0.1 --port 0 --data-dir zone --seconds 120");
  Process visitor = start("example-zone-client --connect " + address_of(zone) + " --ticket blue-ticket --seconds 120");
  EXPECT_THAT(visitor.wait_for_output("gold"), HasSubstr("blue has"));
}

}  // namespace
}  // namespace release
