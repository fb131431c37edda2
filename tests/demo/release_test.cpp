// What each release offered of the overlay and the demo. Add to these tests; never change them.
#include <gmock/gmock.h>

#include <filesystem>

#include <imgui.h>
#include <netcore/overlay.hpp>
#include <netcore/testing/match.hpp>

#include "rules/walk.hpp"
#include "support/programs.hpp"

namespace netcore {
namespace {

using namespace std::chrono_literals;
using namespace test_support;
using ::testing::HasSubstr;

class ReleasedOverlay : public ::testing::Test {
 protected:
  ReleasedOverlay() {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().DisplaySize = {800, 4000};
    ImGui::GetIO().Fonts->Build();
    ImGui::NewFrame();
    ImGui::SetNextWindowSize({600, 3000});
    ImGui::Begin("game");
  }
  ~ReleasedOverlay() override {
    ImGui::End();
    ImGui::Render();
    ImGui::DestroyContext();
  }

  static bool takes_space(const std::function<void()>& draw) {
    const float top = ImGui::GetCursorPosY();
    draw();
    return ImGui::GetCursorPosY() > top;
  }
};

TEST_F(ReleasedOverlay, EachPanelDrawsAlone) {
  testing::Match<walk::Walk> match{{.players = 1}};
  match.run(1s);
  AnyClient& client = match.client(0);
  LinkConditions link;
  Overlay overlay;
  overlay.note(client.poll().value());
  overlay.update(client, match.now());

  EXPECT_TRUE(takes_space([&] { overlay.draw_summary(client, Feed::frame); }));
  EXPECT_TRUE(takes_space([&] { EXPECT_FALSE(overlay.draw_link(link)); }));
  EXPECT_TRUE(takes_space([&] { overlay.draw_prediction(client); }));
  EXPECT_TRUE(takes_space([&] { overlay.draw_timeline(client); }));
  EXPECT_TRUE(takes_space([&] { overlay.draw_rejoin(client); }));
  EXPECT_TRUE(takes_space([&] { overlay.draw_desync(client); }));
  EXPECT_TRUE(takes_space([&] { overlay.draw_planner(); }));
  EXPECT_FALSE(overlay.draw_window(client) || overlay.draw_window(client, &link));
  EXPECT_NE(overlay.figures(client), "");
}

// --host and --list are in the tests that have network namespaces.
TEST(ReleasedDemo, Flags) {
  const TempDir folder;
  const RunningServer server{{"--password", "gate", "--no-encryption"}};
  const auto run = [&](Arguments flags) {
    flags.insert(flags.begin(), program("walk-demo"));
    Process demo{flags,
                 {{"SDL_VIDEODRIVER", "dummy"}, {"SDL_AUDIODRIVER", "dummy"}, {"XDG_CONFIG_HOME", folder.path()}},
                 folder.path()};
    if (std::ranges::count(flags, "--trace") > 0) {
      EXPECT_TRUE(eventually(
          [&] { return !demo.running() || read_file(folder.file("trace")).find("\"me\"") != std::string::npos; }));
      demo.signal(test_support::Signal::terminate);
    }
    EXPECT_EQ(demo.wait(), 0) << demo.errors();
    return demo.output();
  };

  EXPECT_THAT(run({"--help"}), ::testing::AllOf(HasSubstr("--host"), HasSubstr("--list")));
  EXPECT_NE(run({"--version"}), "");
  run({"--connect",  server.address(), "--no-encryption", "--room",     "den",     "--name", "digger",
       "--password", "gate",           "--room-password", "lock",       "--mode",  "frame",  "--players",
       "2",          "--autoplay",     "--record",        "den.replay", "--trace", "trace"});
  for (const std::string key : {"ms", "mode", "panes", "frame", "tick", "me", "others", "screen", "listed"}) {
    EXPECT_THAT(read_file(folder.file("trace")), HasSubstr('"' + key + '"'));
  }
  run({"--replay", "den.replay", "--full-screen", "--seconds", "0.2"});
  run({"--spectate", "--port", "0", "--bots", "1", "--map", "ring", "--size", "960x540", "--seconds", "0.2",
       "--screenshot", "ring.png"});
  EXPECT_THAT(read_file(folder.file("ring.png")), HasSubstr("PNG"));
}

TEST(ReleasedDemo, ArenaOpensItsWindowAloneAndOnAServer) {
  Process arena{{program("example-arena"), "--state", "--seconds", "2"}, {{"SDL_VIDEODRIVER", "dummy"}}};
  Process server{{program("example-arena"), "--serve", "--bind", "127.0.0.1", "--port", "0", "--seconds", "120"}};
  const std::string line = server.wait_for_output("listening on ");
  Process guest{{program("example-arena"), "--connect", line.substr(line.rfind(' ') + 1), "--seconds", "2"},
                {{"SDL_VIDEODRIVER", "dummy"}}};
  EXPECT_EQ(arena.wait(), 0) << arena.errors();
  EXPECT_EQ(guest.wait(), 0) << guest.errors();
}

TEST(ReleasedDemo, ItsSettingsFileOpens) {
  const TempDir config;
  std::filesystem::create_directory(config.file("netcore-walk"));
  config.write("netcore-walk/settings.conf", read_file(source_file("tests/release/samples/1.0/settings.conf")));
  RunningServer server;
  const Process demo{{program("walk-demo"), "--connect", server.address(), "--encryption", "--seconds", "120"},
                     {{"SDL_VIDEODRIVER", "dummy"}, {"SDL_AUDIODRIVER", "dummy"}, {"XDG_CONFIG_HOME", config.path()}}};
  EXPECT_THAT(server.wait_for_error("player_joined"), HasSubstr("玩家一"));
}

}  // namespace
}  // namespace netcore
