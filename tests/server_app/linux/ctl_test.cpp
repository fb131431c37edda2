#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <filesystem>

#include "netcore/text.hpp"
#include "server_app/probes.hpp"
#include "support/network_namespace.hpp"

namespace server_app {
namespace {

using netcore::Reason;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using namespace test_support;

class Ctl : public testing::Test {
 protected:
  struct Result {
    int status = 0;
    std::string text;
  };

  RunningServer& start(Arguments flags = {}) {
    flags.insert(flags.end(), {"--data-dir", folder.file("data")});
    server.reset();
    return server.emplace(flags);
  }

  Result ctl(Arguments words) {
    words.insert(words.begin(), {program("netcore-server"), "ctl", "--control", folder.file("data/control")});
    Process process{words};
    // The players go on meanwhile, as a move needs them.
    eventually([&] {
      for (WalkClient& client : clients) client.update(netcore::now());
      return !process.running();
    });
    const int status = process.wait();
    return {status, status == 0 ? process.output() : process.last_error_line()};
  }

  WalkClient& add_player(const std::string& name) {
    return clients.emplace_back(join(*server, {.join = netcore::JoinOptions{.names = {name}}}));
  }

  TempDir folder;
  std::optional<RunningServer> server;
  std::deque<WalkClient> clients;
};

TEST_F(Ctl, OnlyTheServersUserCanOpenTheSocketAndACrashLeavesNoneInTheWay) {
  start();
  EXPECT_TRUE(is_private(folder.file("data/control")));
  Process second{
      {program("netcore-server"), "--bind", "127.0.0.1", "--port", "0", "--control", folder.file("data/control")}};
  EXPECT_EQ(second.wait(), 1);
  EXPECT_THAT(second.last_error_line(), HasSubstr("another server listens"));
  server.reset();
  EXPECT_THAT(ctl({"rooms"}).text, HasSubstr("no server answers"));
  start();
  EXPECT_EQ(ctl({"rooms"}).text, "none\n");
}

TEST_F(Ctl, ABannedPlayerStaysOutAfterARestartUnderANewNameAndIsToldWhy) {
  start();
  WalkClient& griefer = add_player("griefer");
  EXPECT_THAT(ctl({"ban", "main", "7"}).text, HasSubstr("has no player \"7\""));
  ASSERT_EQ(ctl({"ban", "main", "1", "spawn camping"}).status, 0);
  ASSERT_TRUE(run_until(griefer, [&] { return griefer.why_out().has_value(); }));
  EXPECT_THAT(server->wait_for_error("ctl command=\"ban\""),
              AllOf(HasSubstr("griefer"), HasSubstr("address=\"127.0.0.1:")));
  EXPECT_THAT(server->wait_for_error("player_joined"), HasSubstr("address=\"127.0.0.1:"));

  start();
  EXPECT_EQ(add_player("angel").why_out().value().text, "you are banned from this server: spawn camping");
  EXPECT_EQ(parse_json(ctl({"bans", "--json"}).text).at("/0/address"), "127.0.0.1");
  EXPECT_EQ(ctl({"unban", "example.org"}).status, 2);
  EXPECT_EQ(ctl({"unban", "127.0.0.1"}).status, 0);
  EXPECT_FALSE(add_player("angel").why_out());
}

TEST_F(Ctl, NamesStayText) {
  const std::string name = "a\" \\ <b>\u00e9";
  start();
  add_player(name);
  for (const char* unprintable : {"two\nlines", "\x1b[2J"}) {
    EXPECT_EQ(add_player(unprintable).why_out().value().reason, Reason::bad_request);
  }
  EXPECT_EQ(parse_json(ctl({"players", "--json"}).text).at("/0/name"), name);
  EXPECT_THAT(lines_of(ctl({"players"}).text),
              testing::ElementsAre(HasSubstr("round_trip_ms"), testing::EndsWith(netcore::in_quotes(name))));
  EXPECT_THAT(ctl({"kick", "\x1b[2J\n", "1"}).text, AllOf(HasSubstr("there is no room"), Not(HasSubstr("\x1b"))));
  EXPECT_EQ(ctl({"say", "\x1b[2J"}).status, 2);
  EXPECT_THAT(server->errors(), Not(HasSubstr("\x1b")));
}

TEST_F(Ctl, AReloadSaysWhatTookEffectAndHowToApplyTheRest) {
  const auto config = [&](const std::string& keys) {
    return folder.write("server.toml", keys + "\n[[lobby]]\nrooms = ['main']\n");
  };
  start({"--config", config("map = 'open:20'")});
  EXPECT_EQ(ctl({"reload"}).text, "nothing has changed\n");

  config("map = 'open:30'\nname = 'New'\nport = 1\nmetrics_bind = '::1'");
  EXPECT_THAT(lines_of(ctl({"reload"}).text),
              testing::ElementsAre("took effect: name", "took effect for rooms that open from now on: map",
                                   AllOf(HasSubstr("default/main"), HasSubstr("ctl close")),
                                   HasSubstr("not applied: metrics_bind; restart"), HasSubstr("a flag wins: port")));
  EXPECT_EQ(add_player("early").confirmed()->settings().map.width(), 20);
  ASSERT_EQ(ctl({"close", "main"}).status, 0);
  EXPECT_EQ(add_player("late").confirmed()->settings().map.width(), 30);

  config("password = 'x'\ntickrate = 1");
  EXPECT_THAT(ctl({"reload"}).text, HasSubstr("line 2: unknown key"));
  EXPECT_FALSE(add_player("still welcome").why_out());

  config("password = 'x'");
  kill(static_cast<pid_t>(server->id()), SIGHUP);
  server->wait_for_error("took effect: name, password");
  EXPECT_EQ(add_player("too late").why_out().value().reason, Reason::wrong_password);
}

TEST_F(Ctl, AConfigIsCheckedWithoutStarting) {
  start();
  const auto check = [&](const std::string& keys) {
    return Process{{program("netcore-server"), "--check", "--config", folder.write("c.toml", keys)}}.wait();
  };
  for (const char* keys : {"bind = '1.2.3.4.5'", "rendezvous = '127.0.0.1:99999'", "web_port = 0\nweb_root = 'nowhere'",
                           "metrics_port = 0\nmetrics_bind = '1.2.3.4.5'"}) {
    EXPECT_EQ(check(keys), 2) << keys;
  }
  EXPECT_EQ(check("data_dir = 'data'\nport = " + server->port()), 0);
  EXPECT_EQ(check("data_dir = 'other'\nlisted = true"), 2);
  EXPECT_EQ(check("map = 'missing.map'"), 2);
  EXPECT_FALSE(std::filesystem::exists(folder.file("other")));
}

TEST_F(Ctl, AMoveOrADrainAnswersOnceItIsOver) {
  const Arguments fleet{"--fleet-secret-file", folder.write("ours", "ours\n")};
  start(fleet);
  RunningServer stranger{{"--fleet-secret-file", folder.write("theirs", "theirs\n")}};
  RunningServer spare{fleet};
  WalkClient& player = add_player("Fern");

  const Result refused = ctl({"move", "main", "--to", stranger.address()});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.text, HasSubstr("wrong fleet secret"));
  stranger.wait_for_error("wrong fleet secret");

  EXPECT_EQ(ctl({"drain", "--to", spare.address()}).status, 0);
  EXPECT_TRUE(run_until(player, [&] { return spare.errors().find("player_returned") != std::string::npos; }));
  EXPECT_EQ(server->wait(), 0);
}

TEST_F(Ctl, TheManualLeadsToABackupAndAnUpgrade) {
  if (!NetworkNamespace::available()) GTEST_SKIP() << "network namespaces need Linux and root";
  const NetworkNamespace machine;
  std::string script = "trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n";
  bool is_command = false;
  for (const std::string& line : lines_of(read_file(source_file("docs/operate/running.md")))) {
    if (is_command && !line.starts_with("```")) script += line + '\n';
    if (line.starts_with("```")) is_command = line == "```sh";
  }
  std::filesystem::create_directory(folder.file("build"));
  std::filesystem::create_directory_symlink(std::filesystem::path{program("walk-bots")}.parent_path(),
                                            folder.file("build/bin"));

  Process newcomer{{"bash", "-ex", folder.write("manual.sh", script)}, {}, folder.path()};
  ASSERT_EQ(newcomer.wait(), 0) << newcomer.errors() << read_file(folder.file("site/data.log"));
  EXPECT_THAT(newcomer.output(), AllOf(HasSubstr("from now on: map"), HasSubstr("\"failed\":0")));
  EXPECT_THAT(read_file(folder.file("site/data.log")), AllOf(HasSubstr("room_moved"), HasSubstr("room_arrived")));
  RunningServer restored{{"--data-dir", folder.file("site/backup")}};
  restored.wait_for_error("room_resumed");
}

}  // namespace
}  // namespace server_app
