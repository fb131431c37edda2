#include "server_app/event_log.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server_app/probes.hpp"

namespace server_app {
namespace {

using namespace netcore::server_app;
using namespace std::chrono_literals;
using Kind = netcore::ServerEvent::Kind;
using testing::ElementsAre;
using testing::EndsWith;

std::vector<std::string> logged(LogFormat format, const std::function<void(EventLog&)>& story,
                                LogLevel least = LogLevel::info) {
  testing::internal::CaptureStderr();
  {
    const Log log{format, least};
    EventLog events{log};
    story(events);
  }
  return test_support::lines_of(testing::internal::GetCapturedStderr());
}

const std::string hostile = "a\",\"level\":\"x\\\n{}%v\x1B[2J\xE2\x80\xA8é";

TEST(ServerLog, AnyTextStaysOneJsonValue) {
  const auto lines = logged(LogFormat::json, [](EventLog& events) {
    events.write({.kind = Kind::player_joined, .room = "bad \xFF", .player = {7}, .name = hostile});
  });

  ASSERT_EQ(lines.size(), 1U);
  const JsonValues line = parse_json(lines[0]);
  EXPECT_EQ(line.at("/event"), "player_joined");
  EXPECT_EQ(line.at("/level"), "info");
  EXPECT_EQ(line.at("/player"), "7");
  EXPECT_EQ(line.at("/name"), hostile);
  EXPECT_EQ(line.at("/room"), "bad \xEF\xBF\xBD");
}

TEST(ServerLog, AnyTextStaysOneQuotedValue) {
  const auto lines = logged(LogFormat::text, [](EventLog& events) {
    events.write({.kind = Kind::refused, .name = "x\" player=1\\\n\x01{}%v é"});
  });
  EXPECT_THAT(lines, ElementsAre(testing::AllOf(testing::HasSubstr(R"( warning refused name="x\" player=1\\\x0)"),
                                                EndsWith(R"(\x01{}%v é")"))));
}

TEST(ServerLog, AFloodIsCountedAndHidesNoOtherKind) {
  const auto lines = logged(LogFormat::text, [](EventLog& events) {
    for (int i = 0; i < 10'000; ++i) events.write({.kind = Kind::refused});
    events.write({.kind = Kind::desync});
    events.review({}, netcore::Time{} + EventLog::period);
    events.write({.kind = Kind::refused});
  });

  ASSERT_EQ(lines.size(), EventLog::warning_lines + 3);
  EXPECT_THAT(
      std::vector(lines.end() - 3, lines.end()),
      ElementsAre(EndsWith("desync"), EndsWith(R"(not_logged kind="refused" count=9950)"), EndsWith("refused")));
}

TEST(ServerLog, LateTicksGetOneLineAPeriodAndOneWhenTheyEnd) {
  const auto lines = logged(LogFormat::text, [](EventLog& events) {
    netcore::ServerStats stats;
    for (auto second = 1s; second <= 60s; ++second) {
      stats.ticks += 20;
      if (second >= 5s && second < 20s) stats.late_ticks += 3;
      events.review(stats, netcore::Time{} + second);
    }
  });
  EXPECT_THAT(lines, ElementsAre(EndsWith("ticks_late late=3 ticks=20"), EndsWith("ticks_late late=30 ticks=200"),
                                 EndsWith("ticks_late late=12 ticks=200"), EndsWith("ticks_on_time")));
}

TEST(ServerLog, LeavesOutWhatIsBelowItsLevel) {
  const auto story = [](EventLog& events) {
    events.write({.kind = Kind::player_joined});
    events.write({.kind = Kind::desync});
  };
  EXPECT_THAT(logged(LogFormat::text, story, LogLevel::warning), ElementsAre(EndsWith("desync")));
}

}  // namespace
}  // namespace server_app
