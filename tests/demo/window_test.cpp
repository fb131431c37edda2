// The real program, with real key presses.
#include <gmock/gmock.h>

#include <cmath>
#include <list>

#include "desktop.hpp"
#include "netcore/replay.hpp"
#include "rules/walk.hpp"

namespace demo_test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* needs_root = "network namespaces need Linux and root";

double x_in(const json& picture, const char* pane) { return picture.at("panes").at(pane).at("me").at(0); }
int tick_in(const json& picture, const char* pane) { return picture.at("panes").at(pane).at("tick"); }

// Walkers spawn anywhere, so they are sent toward the middle of a field this wide.
const Arguments open_field{"--map", "open:60", "--bots", "0"};
const char* toward_the_middle(const json& picture) { return x_in(picture, "frame") < 30 ? "d" : "Left"; }

json after_ticks(Demo& demo, int ticks) {
  const int end = tick_in(demo.await_panes(2), "frame") + ticks;
  return demo.await(
      [end](const json& picture) { return picture["panes"].size() == 2 && tick_in(picture, "frame") >= end; });
}

json at_rest(Demo& demo) {
  for (json before = after_ticks(demo, 0);;) {
    json now = after_ticks(demo, 8);
    if (x_in(now, "frame") == x_in(before, "frame") && x_in(now, "state") == x_in(before, "state")) return now;
    before = now;
  }
}

// The field needs a few pictures to take the keyboard.
void open_chat(Demo& demo) {
  demo.await_panes(2);
  demo.press("Return", "chat");
  demo.pass_pictures(3);
}

TEST(DemoWindow, KeysWalkAndDashInBothPanes) {
  Demo demo{open_field};
  const json start = demo.await_panes(2);
  demo.xdotool({"search", "--name", "^Walk"});

  demo.xdotool({"keydown", toward_the_middle(start)});
  demo.await([&](const json& now) { return std::abs(x_in(now, "state") - x_in(start, "state")) > 2; });
  demo.xdotool({"keyup", toward_the_middle(start)});
  const json walked = at_rest(demo);
  EXPECT_NEAR(x_in(walked, "frame"), x_in(walked, "state"), 0.01);

  demo.xdotool({"key", "space"});
  demo.await([&](const json& now) { return std::abs(x_in(now, "frame") - x_in(walked, "frame")) > 1; });
  const json dashed = at_rest(demo);
  EXPECT_NEAR(std::abs(x_in(dashed, "frame") - x_in(walked, "frame")), 3, 0.01);
  EXPECT_NEAR(x_in(dashed, "frame"), x_in(dashed, "state"), 0.01);
}

TEST(DemoWindow, DigitsSwitchTheModeAndNoPictureIsBlank) {
  Demo demo{{"--bots", "2", "--mode", "frame"}};
  demo.await_panes(1);
  const std::size_t first = demo.trace().size();

  for (const std::string step : {"2state", "3both", "1frame", "3both", "2state", "1frame"}) {
    const std::string mode = step.substr(1);
    demo.xdotool({"key", step.substr(0, 1)});
    demo.await([&](const json& picture) {
      const json& panes = picture["panes"];
      return picture["mode"] == mode &&
             (mode == "both" ? panes.size() == 2 : panes.size() == 1 && panes.contains(mode));
    });
  }

  const std::vector<std::string> trace = demo.trace();
  for (std::size_t i = first; i < trace.size(); ++i) ASSERT_FALSE(json::parse(trace[i])["panes"].empty()) << trace[i];
  EXPECT_EQ(demo.process.stop(), 0) << demo.process.errors();
}

TEST(DemoWindow, TypingInChatNeitherWalksNorSwitches) {
  Demo demo{open_field};
  const json start = demo.await_panes(2);

  demo.press("Return", "chat");
  demo.xdotool({"type", "dddd 1 %s%n a##b"});
  demo.press("Return", "game");

  const json end = at_rest(demo);
  EXPECT_EQ(end["panes"]["frame"]["me"], start["panes"]["frame"]["me"]);
  EXPECT_EQ(end["mode"], "both");
}

TEST(DemoWindow, ALineTypedInABurstIsSentWhole) {
  const std::string line = "a quick, good line with %s%n and a##b";
  const TempDir folder;
  Demo demo{{"--bots", "0", "--record", folder.file("chat.replay")}};
  open_chat(demo);

  demo.xdotool({"type", "--delay", "0", "--args", "1", line, "key", "Return"});
  after_ticks(demo, 30);
  ASSERT_EQ(demo.process.stop(), 0) << demo.process.errors();

  std::vector<std::string> said;
  for (netcore::Replay<walk::Walk> replay{folder.file("chat.replay")}; replay.step();) {
    for (const walk::Walk::Event& event : replay.events()) {
      if (const auto* chat = std::get_if<walk::event::Said>(&event)) said.push_back(chat->text);
    }
  }
  EXPECT_THAT(said, testing::ElementsAre(line));
}

TEST(DemoWindow, ClickingTheMenuButtonEndsTheChat) {
  Demo demo{open_field};
  open_chat(demo);

  demo.xdotool({"mousemove", "40", "18", "click", "1"});
  demo.await([](const json& picture) { return picture["screen"] == "menu"; });
  demo.press("Escape", "game");
}

TEST(DemoWindow, TheLabsRejoinReplaysTheMatchInOnePaneOnly) {
  Demo demo{open_field};
  const json before = after_ticks(demo, 40);
  const std::size_t first = demo.trace().size();

  demo.xdotool({"key", "F1"});
  for (const char* y : {"52", "120", "167"}) {  // fold "Bad network", unfold "Rejoin", press its button
    after_ticks(demo, 3);
    demo.xdotool({"mousemove", "840", y});
    after_ticks(demo, 3);
    demo.xdotool({"click", "1"});
  }

  const auto shows_the_past = [&](const std::string& line) {
    const json picture = json::parse(line);
    return picture["panes"].size() == 2 && tick_in(picture, "frame") < tick_in(before, "frame") &&
           tick_in(picture, "state") > tick_in(before, "state");
  };
  demo.await([&](const json&) {
    const std::vector<std::string> trace = demo.trace();
    return std::any_of(trace.begin() + static_cast<std::ptrdiff_t>(first), trace.end(), shows_the_past);
  });
  const json after = demo.await([](const json& picture) {
    return picture["panes"].size() == 2 && tick_in(picture, "frame") == tick_in(picture, "state");
  });
  EXPECT_EQ(after["panes"]["frame"]["me"], before["panes"]["frame"]["me"]);
}

TEST(DemoWindow, AGamePlayedAloneCanBeReplayedAndStepped) {
  Demo demo{{"--bots", "1"}};
  after_ticks(demo, 5);
  demo.press("Escape", "menu");
  demo.press("p", "game");
  after_ticks(demo, 40);
  demo.press("Escape", "menu");
  demo.press("r", "replays");
  demo.press("1", "replay");

  demo.await([](const json& picture) { return !picture["panes"].empty(); });
  demo.xdotool({"key", "period"});
  const std::size_t pictures = demo.trace().size();
  const int paused = tick_in(demo.await([&](const json&) { return demo.trace().size() > pictures + 10; }), "frame");
  demo.xdotool({"key", "comma"});
  demo.await([&](const json& picture) { return tick_in(picture, "frame") == paused - 1; });
  demo.xdotool({"key", "space"});
  demo.await([&](const json& picture) { return tick_in(picture, "frame") >= paused; });
}

TEST(DemoWindow, AServerThatStopsLeadsToTheFailurePageAndBack) {
  RunningServer server;
  Demo demo{{"--connect", server.address()}};
  demo.await_panes(2);

  server.stop();
  demo.await([](const json& picture) { return picture["screen"] == "failure"; });
  EXPECT_THAT(demo.process.last_error_line(), HasSubstr("stop"));
  demo.press("Escape", "menu");
  demo.press("p", "game");
}

TEST(DemoWindow, ItPlaysOnThroughACleanRestartOfItsServer) {
  const TempDir data;
  RunningServer before{{"--data-dir", data.path()}};
  Demo demo{{"--connect", before.wait_for_output("invite ").substr(7)}};
  const json start = demo.await_panes(2);

  EXPECT_EQ(before.stop(), 0);
  RunningServer after{{"--data-dir", data.path(), "--port", before.port()}};
  after.wait_for_error("player_returned");
  EXPECT_EQ(after_ticks(demo, 5)["panes"]["frame"]["me"], start["panes"]["frame"]["me"]);
  EXPECT_THAT(demo.trace(), testing::Each(testing::Not(HasSubstr("failure"))));
}

TEST(DemoWindow, TryAgainRetakesTheSeatAndQuitGivesItUp) {
  RunningServer server{{"--room-size", "1"}};
  Demo demo{{"--connect", server.address()}};
  demo.await_panes(2);

  // A bot takes the seat with the demo's own token, which ends the demo's game and leaves the room full.
  const std::string token = lines_of(read_file(demo.home.file("netcore-walk/seats/1"))).back().substr(6);
  Process bot{{program("walk-bots"), "--connect", server.address(), "--seat",
               demo.home.write("bot", "walk seats 1\n0 " + token)}};
  demo.await([](const json& picture) { return picture["screen"] == "failure"; });
  EXPECT_EQ(bot.stop(), 0);
  demo.press("Return", "game");

  demo.press("Escape", "menu");
  demo.xdotool({"key", "q"});
  EXPECT_EQ(demo.process.wait(), 0);
  EXPECT_THAT(server.wait_for_error("player_left"), HasSubstr("player=1"));
  EXPECT_FALSE(std::filesystem::exists(demo.home.file("netcore-walk/seats/1")));
}

void expect_walk_is_seen(Demo& walker, Demo& watcher) {
  const auto other = [](const json& picture, const char* pane) -> double { return picture["others"][pane].front()[0]; };
  const json start = watcher.await([](const json& picture) {
    return picture["panes"].size() == 2 && picture["others"]["frame"].size() == 1 &&
           picture["others"]["state"].size() == 1;
  });
  const char* key = other(start, "frame") < 4 ? "d" : "a";
  walker.xdotool({"keydown", key});
  watcher.await([&](const json& now) {
    return std::abs(other(now, "frame") - other(start, "frame")) > 2 &&
           std::abs(other(now, "state") - other(start, "state")) > 2;
  });
  walker.xdotool({"keyup", key});
}

TEST(DemoLan, AHostAndAGuestSeeEachOtherWalk) {
  if (!Host::possible()) GTEST_SKIP() << needs_root;
  const Host here;
  const Host there;
  here.wire("eth0", there, "eth0");
  here.add_address("eth0", "10.9.0.1");
  there.add_address("eth0", "10.9.0.2");

  Demo host{{"--host", "--port", "7777", "--map", "open:8", "--bots", "0"}, here.enter()};
  EXPECT_THAT(host.process.wait_for_output("listening on"), "listening on [::]:7777");
  const std::string invite = host.process.wait_for_output("invite ").substr(7);
  EXPECT_THAT(invite, StartsWith("10.9.0.1:7777/"));

  // The lab's simulator is on loopback, which must not make the host a trusted one.
  Demo unsure{{"--connect", "10.9.0.1", "--room", "den", "--room-password", "lock"}, there.enter()};
  EXPECT_EQ(unsure.process.wait(), 1);
  EXPECT_THAT(unsure.process.last_error_line(), HasSubstr("invite"));
  Demo guest{{"--connect", invite}, there.enter()};
  host.await_panes(2);
  guest.await_panes(2);

  expect_walk_is_seen(host, guest);
  expect_walk_is_seen(guest, host);
}

TEST(DemoLan, HostingFromTheMenuKeepsThePasswordAndThePortAndOnlyItsOwnRoomWaits) {
  if (!Host::possible()) GTEST_SKIP() << needs_root;
  const Host here;
  Demo host{{"--port", "7800", "--password", "secret", "--bots", "0"}, here.enter()};
  host.await_panes(2);
  host.press("Escape", "menu");
  host.press("h", "host");
  host.press("Return", "game");
  EXPECT_THAT(host.process.wait_for_output("listening on"), "listening on [::]:7800");

  Demo stranger{{"--connect", "127.0.0.1:7800"}, here.enter()};
  EXPECT_EQ(stranger.process.wait(), 1);
  EXPECT_THAT(stranger.process.last_error_line(), HasSubstr("password"));
  Demo guest{{"--connect", "127.0.0.1:7800", "--password", "secret"}, here.enter()};
  EXPECT_EQ(guest.await_panes(2)["between_rounds"], true);

  Demo apart{{"--connect", "127.0.0.1:7800", "--password", "secret", "--room", "den"}, here.enter()};
  apart.await([](const json& picture) { return picture.value("round", 0) == 1; });
}

// Two bridges. The player is on both, and so is the last server.
struct TwoNetworks {
  TwoNetworks() {
    for (const std::string network : {"1", "2"}) switches.ip("link add bridge" + network + " up type bridge");
    plug(player, "1", "9");
    plug(player, "2", "9");
    plug(servers[0], "1", "1");
    plug(servers[1], "2", "2");
    plug(servers[2], "1", "3");
    plug(servers[2], "2", "3");
  }

  void plug(const Host& host, const std::string& network, const std::string& number) const {
    const std::string port = "port" + network + number;
    switches.wire(port, host, "eth" + network);
    switches.ip("link set " + port + " master bridge" + network);
    host.add_address("eth" + network, "10.9." + network + "." + number);
  }

  Host switches;
  Host player;
  std::array<Host, 3> servers;
};

TEST(DemoLan, TheMenuFindsAndJoinsEachServerOnTwoNetworks) {
  if (!Host::possible()) GTEST_SKIP() << needs_root;
  const TwoNetworks lan;
  std::list<Process> servers;
  for (const std::string name : {"a %s%n", "b a##b", "c 玩家一"}) {
    servers.emplace_back(lan.servers[servers.size()].enter() + Arguments{program("netcore-server"), "--name", name});
    servers.back().wait_for_output("listening on");
  }

  Process list{lan.player.enter() + Arguments{program("walk-demo"), "--list"}, {{"DISPLAY", ""}}};
  EXPECT_EQ(list.wait(), 0);
  EXPECT_THAT(lines_of(list.output()), testing::ElementsAre("10.9.1.1:7777 a %s%n", "10.9.2.2:7777 b a##b",
                                                            testing::EndsWith(".3:7777 c 玩家一")));

  Demo demo{{"--bots", "0", "--name", "Guest"}, lan.player.enter()};
  demo.await_panes(2);
  int row = 0;
  for (Process& server : servers) {
    demo.press("Escape", "menu");
    demo.press("j", "servers");
    demo.await([](const json& picture) { return picture["listed"] == 3; });
    EXPECT_THAT(server.errors(), testing::Not(HasSubstr("Guest")));
    demo.press(std::to_string(++row), "rooms");
    demo.press("1", "game");
    demo.await_panes(2);
    server.wait_for_error("Guest");
  }
  EXPECT_THAT(read_file(demo.home.file("netcore-walk/settings.conf")), HasSubstr(".3:7777\n"));
}

class DemoOffScreen : public testing::Test {
 protected:
  Process start(const Arguments& flags, const std::string& driver = "dummy") {
    return Process{Arguments{program("walk-demo")} + flags,
                   {{"SDL_VIDEODRIVER", driver}, {"SDL_AUDIODRIVER", "missing"}, {"XDG_CONFIG_HOME", home.path()}}};
  }

  TempDir home;
};

TEST_F(DemoOffScreen, ASignalEndsItWithFiguresAndAScreenshot) {
  for (const std::string driver : {"dummy", "offscreen"}) {
    const std::string trace = home.file(driver + ".jsonl");
    Process demo = start({"--bots", "1", "--trace", trace, "--screenshot", home.file(driver + ".png")}, driver);
    ASSERT_TRUE(eventually([&] { return read_file(trace).find("\"state\": {\"tick\"") != std::string::npos; }));

    EXPECT_EQ(demo.stop(), 0) << demo.errors();
    EXPECT_THAT(demo.output(), testing::ContainsRegex("state sync: confirmed [1-9]"));
    EXPECT_THAT(read_file(home.file(driver + ".png")), StartsWith("\x89PNG"));
  }
}

TEST_F(DemoOffScreen, ARestartRetakesItsSeatButNeverThatOfARunningDemo) {
  RunningServer server{{"--room-size", "2"}};
  const Arguments flags{"--connect", server.address(), "--size", "960x540"};
  const auto saved = [&](const char* name) { return eventually([&] { return !read_file(home.file(name)).empty(); }); };
  Process first = start(flags);
  ASSERT_TRUE(saved("netcore-walk/seats/1"));
  Process second = start(flags);
  server.wait_for_error("player=2");
  ASSERT_TRUE(saved("netcore-walk/seats/2"));

  second.signal(test_support::Signal::kill);
  second.wait();
  const Process after_a_crash = start(flags);
  EXPECT_THAT(server.wait_for_error("player_returned"), HasSubstr("player=2"));

  EXPECT_EQ(first.stop(), 0);
  const Process after_a_signal = start(flags);
  server.wait_for_error(R"(player_returned room="default/main" player=1)");
  EXPECT_THAT(server.errors(), testing::Not(testing::ContainsRegex("player_left|refused")));
}

TEST_F(DemoOffScreen, FailuresNameTheirCause) {
  const RunningServer server{{"--password", "secret"}};
  struct Case {
    Arguments flags;
    int status;
    std::string cause;
  };
  for (const Case& bad :
       std::vector<Case>{{{"--mode", "fast"}, 2, "fast"},
                         {{"--connect", ""}, 2, "--connect: the value is empty"},
                         {{"--connect", server.address() + "/12ab"}, 2, "key"},
                         {{"--connect", server.address() + '/' + std::string(64, 'a')}, 1, "wrong key"},
                         {{"--password", ""}, 2, "--password: the value is empty"},
                         {{"--connect", "127.0.0.1:port"}, 2, "port"},
                         {{"--map", home.file("no.map")}, 2, "no.map"},
                         {{"--replay", home.write("a.replay", "text")}, 2, "a.replay"},
                         {{"--trace", home.file("no/trace")}, 2, "no/trace"},
                         {{"--screenshot", home.file("no/a.png")}, 2, "no/a.png"},
                         {{"--port", server.port()}, 1, server.port()},
                         {{"--connect", server.address()}, 1, "password"}}) {
    Process demo = start(bad.flags);
    EXPECT_EQ(demo.wait(), bad.status) << demo.errors();
    EXPECT_THAT(demo.last_error_line(), HasSubstr(bad.cause));
  }
}

}  // namespace
}  // namespace demo_test
