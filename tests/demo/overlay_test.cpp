// The overlay as another game would use it: ImGui with no back end, and a match in virtual time.
#include "netcore/overlay.hpp"

#include <gmock/gmock.h>

#include "netcore/detail/widgets.hpp"
#include "netcore/memory_network.hpp"
#include "netcore/server.hpp"
#include "rules/walk.hpp"

namespace netcore {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class OverlayOnAMatch : public testing::Test {
 protected:
  OverlayOnAMatch() {
    server.host(walk::Walk{}, {}, {.rooms = {.modes = netcore::Mode::both}});
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().DisplaySize = {800, 2000};
    ImGui::GetIO().Fonts->Build();
  }
  ~OverlayOnAMatch() override { ImGui::DestroyContext(); }

  void play(Duration length) {
    for (const Time end = time + length; time < end; time += 5ms) {
      server.update(time);
      client.update(time);
      while (const auto notice = client.poll()) overlay.note(*notice);
      overlay.update(client, time);
    }
  }

  // All the text that a picture of the window has, with every panel unfolded.
  std::string read_window() {
    ImGui::NewFrame();
    ImGui::Begin("netcore");
    for (const char* panel : {"Link", "Prediction", "Bandwidth", "Timeline", "Rejoin", "Desync"}) {
      ImGui::GetStateStorage()->SetInt(ImGui::GetID(panel), 1);
    }
    ImGui::LogToClipboard();
    LinkConditions link;
    EXPECT_FALSE(overlay.draw_window(client, &link));
    ImGui::End();
    ImGui::Render();
    return ImGui::GetClipboardText();
  }

  MemoryNetwork network;
  Server server{{.seed = 1}, network.listen(resolve("127.0.0.1"))};
  Client<walk::Walk> client{
      {.mode = Mode::both, .catch_up_time = std::nullopt}, {}, network.open(LinkConditions::even(100ms))};
  Overlay overlay;
  Time time{1h};
};

TEST_F(OverlayOnAMatch, BandwidthIsWhatTheLastSecondCarried) {
  play(3s + 5ms);
  const std::uint64_t before = client.stats().traffic.bytes_received;
  play(1s);

  const auto bytes = static_cast<double>(client.stats().traffic.bytes_received - before);
  ASSERT_GT(bytes, 500);
  EXPECT_THAT(overlay.figures(client), HasSubstr("bandwidth:  " + detail::widgets::bytes_text(bytes) + "/s in"));
}

TEST_F(OverlayOnAMatch, TheProfilerNamesKindsAndFields) {
  play(1s);
  read_window();
  for (int turn = 0; turn < 12; ++turn) {
    client.set_input({turn % 2 == 0 ? walk::Direction::east : walk::Direction::west});
    play(200ms);
  }
  EXPECT_THAT(read_window(), testing::ContainsRegex("Budget.*walk::Walker.*facing"));
}

TEST_F(OverlayOnAMatch, ARepairLeavesTheRejoinsFiguresAlone) {
  const auto cost = [this] {
    const FeedStats& feed = client.stats().frame;
    return detail::widgets::bytes_text(static_cast<double>(feed.start_bytes)) + " in " +
           detail::widgets::duration_text(feed.start_time);
  };
  play(2s);
  read_window();
  const std::string of_the_join = cost();
  client.corrupt_world();
  play(2s);

  ASSERT_NE(cost(), of_the_join);
  EXPECT_THAT(read_window(), HasSubstr(of_the_join));
}

TEST_F(OverlayOnAMatch, TheWindowNamesTheFieldOfADesync) {
  EXPECT_THAT(read_window(), testing::Not(HasSubstr("Repaired")));
  play(2s);
  client.corrupt_world();
  play(2s);

  EXPECT_THAT(read_window(), testing::ContainsRegex("Repaired.*position.x"));
}

}  // namespace
}  // namespace netcore
