#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <thread>

#include "netcore/text.hpp"
#include "server_app/probes.hpp"
#include "support/network_namespace.hpp"

namespace server_app {
namespace {

using netcore::JoinOptions;
using netcore::Mode;
using netcore::Reason;
using netcore::Status;
using test_support::Arguments;
using test_support::Process;
using test_support::RunningServer;
using test_support::TempDir;
using testing::HasSubstr;

void expect_failure(Arguments flags, int status, const std::string& cause,
                    const test_support::Environment& environment = {}) {
  flags.insert(flags.begin(), {test_support::program("netcore-server"), "--bind", "127.0.0.1"});
  Process server{flags, environment};
  EXPECT_EQ(server.wait(), status) << server.errors();
  EXPECT_THAT(server.last_error_line(), HasSubstr(cause));
  EXPECT_EQ(server.output(), "");
}

std::optional<Reason> refusal_of(const WalkClient& client) {
  return client.why_out() ? std::optional{client.why_out()->reason} : std::nullopt;
}

netcore::PublicKey key_of(Process& server) {
  netcore::PublicKey key{};
  std::ranges::copy(netcore::from_hex(announced(server, "public_key")).value(),
                    std::as_writable_bytes(std::span{key}).begin());
  return key;
}

TEST(ServerProgram, AWrongFlagOrFileExitsWithTwo) {
  const TempDir folder;
  expect_failure({"--tick-rat", "20"}, 2, "--tick-rat");
  expect_failure({"--room-size", "1001"}, 2, "--room-size");
  expect_failure({"--config", folder.file("none.toml")}, 2, "none.toml: " + test_support::no_such_file);
  expect_failure({"--config", folder.write("typo.toml", "\nprot = 1")}, 2, R"(line 2: unknown key "prot")");
  expect_failure({"--map", folder.write("map.txt", "#####\n#.?.#\n#####\n")}, 2, "line 2");
  expect_failure(
      {"--port", "0", "--data-dir", std::filesystem::path{folder.write("server.key", "junk")}.parent_path().string()},
      2, "holds no server key");
  expect_failure({"--port", "0", "--agones"}, 2, "AGONES_SDK_HTTP_PORT", {{"AGONES_SDK_HTTP_PORT", "many"}});
}

TEST(ServerProgram, WhatAnotherServerHoldsExitsWithOne) {
  const TempDir data;
  RunningServer first{{"--data-dir", data.path(), "--metrics-port", "0"}};
  const std::string url = announced(first, "metrics");
  const std::string metrics_port = std::to_string(std::stoi(url.substr(url.rfind(':') + 1)));

  expect_failure({"--port", first.port()}, 1, "in use");
  expect_failure({"--port", "0", "--metrics-port", metrics_port}, 1, "cannot serve metrics");
  expect_failure({"--port", "0", "--data-dir", data.path()}, 1,
                 std::filesystem::path{data.path()}.filename().string() + " is in use");
  EXPECT_EQ(join(first).status(), Status::playing);
}

TEST(ServerProgram, AStopSignalTellsTheClients) {
  for (const auto signal : {test_support::Signal::terminate, test_support::Signal::interrupt}) {
    RunningServer server;
    WalkClient client = join(server);
    server.signal(signal);

    ASSERT_TRUE(run_until(client, [&] { return client.why_out() && !server.running(); }));
    EXPECT_EQ(refusal_of(client), Reason::server_stopped);
    EXPECT_EQ(server.wait(), 0);
    EXPECT_THAT(server.last_error_line(), HasSubstr("stopped ticks="));
  }
}

TEST(ServerProgram, TheLoggedKeyCanBePinnedAndSurvivesARestart) {
  const TempDir data;
  RunningServer before{{"--data-dir", data.path()}};
  netcore::PublicKey key = key_of(before);
  before.stop();

  const RunningServer after{{"--data-dir", data.path()}};
  EXPECT_EQ(join(after, {.server_key = key}).status(), Status::playing);
  key[0] ^= 1U;
  EXPECT_EQ(refusal_of(join(after, {.server_key = key})), Reason::untrusted);
}

TEST(ServerProgram, ItsInviteNamesAnAddressThatOthersCanDial) {
  if (!test_support::NetworkNamespace::available()) GTEST_SKIP() << "network namespaces need Linux and root";
  const test_support::NetworkNamespace machine;
  const auto invite_with = [](Arguments flags) {
    flags.insert(flags.begin(), test_support::program("netcore-server"));
    Process server{flags};
    const std::string line = server.wait_for_output("invite ");
    EXPECT_THAT(server.output(), testing::StartsWith("listening on "));
    EXPECT_THAT(line, testing::EndsWith('/' + announced(server, "public_key")));
    return line.substr(0, line.find('/'));
  };
  EXPECT_EQ(invite_with({}), "invite 127.0.0.1:7777");

  machine.ip({"link", "add", "eth0", "up", "type", "veth", "peer", "name", "far"});
  machine.ip({"link", "set", "far", "up"});
  machine.ip({"address", "add", "fd09::1/64", "dev", "eth0", "nodad"});
  // The cable takes a moment to show a carrier.
  EXPECT_TRUE(test_support::eventually([&] { return invite_with({}) == "invite [fd09::1]:7777"; }));
  EXPECT_EQ(invite_with({"--bind", "0.0.0.0"}), "invite 127.0.0.1:7777");
  machine.ip({"address", "add", "10.9.0.1/24", "dev", "eth0"});
  EXPECT_EQ(invite_with({}), "invite 10.9.0.1:7777");
  EXPECT_EQ(invite_with({"--bind", "::1"}), "invite [::1]:7777");
  EXPECT_EQ(invite_with({"--public-address", "example.org"}), "invite example.org:7777");
  EXPECT_EQ(invite_with({"--public-address", "example.org:9"}), "invite example.org:9");
}

TEST(ServerProgram, ARenamedLobbyStopsTheStartAndCostsNoMatch) {
  const TempDir folder;
  const auto with_lobby = [&](const std::string& name) -> Arguments {
    const std::string config = folder.write("server.toml", "[[lobby]]\nrooms = ['main']\nname = '" + name + "'");
    return {"--port", "0", "--config", config, "--data-dir", folder.file("data")};
  };
  RunningServer{with_lobby("old")}.stop();

  expect_failure(with_lobby("new"), 2, "such as old/main: have a lobby named old again");
  RunningServer again{with_lobby("old")};
  EXPECT_THAT(again.wait_for_error("room_resumed"), HasSubstr("old/main"));
}

TEST(ServerProgram, AnotherKeyStopsTheStartAndCostsNoMatch) {
  const TempDir folder;
  const Arguments flags{"--port",     "0",
                        "--config",   folder.write("server.toml", "[[lobby]]\nrooms = ['main']"),
                        "--data-dir", folder.file("data")};
  RunningServer{flags}.stop();
  const std::string key = test_support::read_file(folder.file("data/server.key"));

  folder.write("data/server.key", "netcore-server-key 1\n" + std::string(64, 'a'));
  expect_failure(flags, 1, R"(default/main\" was played under another server key)");
  folder.write("data/server.key", key);
  RunningServer again{flags};
  EXPECT_THAT(again.wait_for_error("room_resumed"), HasSubstr("default/main"));
}

TEST(ServerProgram, AJournalThatFailsShowsInTheMetrics) {
  if (test_support::on_windows) GTEST_SKIP() << "a folder that is in use cannot be removed";
  const TempDir folder;
  RunningServer server{{"--data-dir", folder.file("data"), "--metrics-port", "0"}};
  EXPECT_EQ(metric(server, "netcore_journals_failing"), 0);
  std::filesystem::remove_all(folder.file("data"));
  folder.write("data", "no folder");

  WalkClient client = join(server);
  EXPECT_TRUE(run_until(client, [&] { return metric(server, "netcore_journals_failing") == 1; }));
  EXPECT_GT(metric(server, "netcore_journal_failures_total"), 0);
}

TEST(ServerProgram, AStandingRoomLosesItsPasswordWithTheConfig) {
  const TempDir folder;
  const Arguments flags{"--config", folder.file("server.toml"), "--data-dir", folder.file("data")};
  const std::string lobby = "[[lobby]]\nname = 'default'\nrooms = ['main']\n";
  folder.write("server.toml", lobby + "room_password = 'sesame'");
  RunningServer before{flags};
  EXPECT_EQ(refusal_of(join(before, {})), Reason::wrong_password);
  before.stop();

  folder.write("server.toml", lobby);
  RunningServer after{flags};
  after.wait_for_error("room_resumed");
  EXPECT_EQ(join(after, {}).status(), Status::playing);
}

TEST(ServerProgram, ThePasswordComesFromAFlagAFileOrTheEnvironment) {
  const TempDir folder;
  const std::string config = folder.write("server.toml", "password = 'from the config'");
  const std::vector<std::pair<Arguments, std::string>> cases{
      {{"--password", "from a flag"}, "from a flag"},
      {{"--password-file", folder.write("secret", "from a file\n")}, "from a file"},
      {{"--config", config}, "from the environment"}};

  for (const auto& [flags, password] : cases) {
    RunningServer server{flags, {{"NETCORE_PASSWORD", "from the environment"}}};
    EXPECT_EQ(refusal_of(join(server, {.password = "from the config"})), Reason::wrong_password);
    EXPECT_EQ(join(server, {.password = password}).status(), Status::playing);
    server.wait_for_error("player_joined");
    EXPECT_THAT(server.errors(), testing::Not(HasSubstr("from ")));
  }
}

TEST(ServerProgram, TheSampleConfigHostsItsLobbies) {
  RunningServer server{{"--config", test_support::source_file("server_app/deploy/server.toml"), "--metrics-port", "0"}};
  const JoinOptions standing{.room = "main", .open = JoinOptions::Open::never};
  EXPECT_EQ(join(server, {.join = standing}).room().name, "casual/main");

  const WalkClient ranked = join(server, {.mode = Mode::state, .join = JoinOptions{.room = "ranked/a"}});
  EXPECT_EQ(ranked.room().tick_rate, 60);
  EXPECT_EQ(ranked.room().size, 4);
  EXPECT_EQ(ranked.confirmed()->settings().sight, 8);
  EXPECT_EQ(refusal_of(join(server, {.mode = Mode::frame, .join = JoinOptions{.room = "ranked/a"}})),
            Reason::mode_forbidden);

  const JoinOptions relayed{.room = "relay/a", .settings = netcore::to_bytes(walk::Walk::Settings{})};
  EXPECT_EQ(join(server, {.join = relayed}).status(), Status::playing);
}

TEST(ServerProgram, EveryLineOfAJsonLogIsJsonWhateverThePlayersAreCalled) {
  const std::string name = R"(","event":"x\ {} %s %v 名)";
  RunningServer server{{"--log-format", "json"}};
  ASSERT_EQ(join(server, {.join = JoinOptions{.room = "\"{0}\"", .names = {name}}}).status(), Status::playing);
  server.wait_for_error("player_joined");
  server.stop();

  std::map<std::string, JsonValues> by_event;
  for (const std::string& line : test_support::lines_of(server.errors())) {
    const JsonValues values = parse_json(line);
    by_event[values.at("/event")] = values;
  }
  EXPECT_EQ(by_event["player_joined"]["/name"], name);
  EXPECT_EQ(by_event["player_joined"]["/room"], "default/\"{0}\"");
  EXPECT_TRUE(by_event.contains("stopped"));
}

TEST(ServerProgram, MetricsFollowThePlay) {
  RunningServer server{{"--metrics-port", "0", "--room-size", "1"}};
  EXPECT_THAT(announced(server, "metrics"), testing::StartsWith("http://127.0.0.1:"));
  EXPECT_EQ(metric(server, R"(netcore_refusals_total{reason="room_full"})"), 0);

  WalkClient client = join(server, {.mode = Mode::both});
  EXPECT_EQ(refusal_of(join(server)), Reason::room_full);
  client.corrupt_world();

  for (const char* series :
       {"netcore_players", "netcore_rooms", "netcore_ticks_total", "netcore_desyncs_total",
        "netcore_round_trip_seconds_count", R"(netcore_tick_duration_seconds_bucket{le="+Inf"})",
        R"(netcore_feed_bytes_total{feed="frame"})", R"(netcore_feed_bytes_total{feed="state"})",
        R"(netcore_network_bytes_total{direction="sent"})", R"(netcore_refusals_total{reason="room_full"})"}) {
    ASSERT_TRUE(run_until(client, [&] { return metric(server, series) > 0; })) << series;
  }
  EXPECT_EQ(metric(server, "netcore_players"), 1);
}

TEST(ServerProgram, MetricsAreServedOnIpv6Too) {
  if (!netcore::open_udp(netcore::resolve("::", 0))->address().ipv6) GTEST_SKIP() << "this machine has no IPv6";
  RunningServer server{{"--metrics-port", "0", "--metrics-bind", "::1"}};
  EXPECT_THAT(announced(server, "metrics"), testing::StartsWith("http://[::1]:"));
  EXPECT_EQ(metric(server, "netcore_players"), 0);
}

TEST(ServerProgram, AStallIsLoggedAndCounted) {
  RunningServer server{{"--metrics-port", "0"}};
  WalkClient client = join(server);
  server.signal(test_support::Signal::pause);
  std::this_thread::sleep_for(std::chrono::milliseconds{400});
  server.signal(test_support::Signal::resume);

  EXPECT_TRUE(run_until(client, [&] { return metric(server, "netcore_late_ticks_total") > 0; }));
  EXPECT_THAT(server.wait_for_error("ticks_late"), HasSubstr("warning"));
  EXPECT_EQ(client.stats().desyncs, 0U);
}

}  // namespace
}  // namespace server_app
