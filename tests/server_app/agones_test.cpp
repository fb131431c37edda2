#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server_app/agones.hpp"
#include "server_app/probes.hpp"

namespace server_app {
namespace {

using namespace netcore::server_app;
using namespace std::chrono_literals;
using test_support::eventually;
using test_support::RunningServer;
using Mood = MockSidecar::Mood;

class Fleet : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(sidecar.record().bad_requests, 0); }

  [[nodiscard]] bool is(const std::string& state) const { return sidecar.record().state == state; }
  [[nodiscard]] int calls(const std::string& path) const { return sidecar.record().calls[path]; }
  [[nodiscard]] std::pair<int, int> counter(const std::string& name) const { return sidecar.record().counters[name]; }
  void set_mood(Mood mood) {
    sidecar.change([mood](auto& record) { record.mood = mood; });
  }

  MockSidecar sidecar;
};

TEST_F(Fleet, AServerIsReadyThenAllocatedThenAsksToEndOnceEmpty) {
  RunningServer server{{"--agones", "--agones-idle", "1", "--max-players", "40"}, sidecar.environment()};
  ASSERT_TRUE(eventually([&] { return calls("/health") >= 3; }));
  EXPECT_TRUE(is("Ready")) << "a server that nobody has used yet must stay";
  EXPECT_EQ(counter("players"), std::pair(0, 40));

  WalkClient client = join(server);
  ASSERT_TRUE(run_until(client, [&] { return is("Allocated") && counter("rooms").first == 1; }));
  EXPECT_EQ(counter("players"), std::pair(1, 40));

  client.leave();
  ASSERT_TRUE(run_until(client, [&] { return is("Shutdown"); }));
  EXPECT_EQ(counter("players"), std::pair(0, 40));
  EXPECT_TRUE(server.running()) << "it must wait for SIGTERM";
  EXPECT_EQ(server.stop(), 0);
  EXPECT_EQ(calls("/ready"), 1);
  EXPECT_EQ(calls("/shutdown"), 1);
}

TEST_F(Fleet, AnAllocationThatNobodyComesToIsGivenBack) {
  RunningServer server{{"--agones", "--agones-idle", "1"}, sidecar.environment()};
  ASSERT_TRUE(eventually([&] { return is("Ready"); }));
  sidecar.change([](auto& record) { record.state = "Allocated"; });

  EXPECT_TRUE(eventually([&] { return is("Shutdown"); }));
  EXPECT_EQ(calls("/allocate"), 0);
}

TEST_F(Fleet, SeatsThatAnAllocationAddsWaitForItsPlayersAndThenComeFree) {
  const auto port = static_cast<std::uint16_t>(std::stoi(sidecar.environment().begin()->second));
  const Log log{LogFormat::text, LogLevel::error};
  Agones agones{{.port = port, .reservation_time = 3s}, log};
  const auto count_with = [&](int seats) {
    const int before = calls("/gameserver");
    agones.report({.seats = seats});
    EXPECT_TRUE(eventually([&] { return calls("/gameserver") > before; }));
    return counter("players").first;
  };
  EXPECT_EQ(count_with(2), 2);
  sidecar.change([](auto& record) { record.counters["players"].first += 32; });
  EXPECT_EQ(count_with(2), 34);
  EXPECT_EQ(count_with(12), 34);
  EXPECT_TRUE(eventually([&] { return count_with(12) == 12; }));
}

TEST_F(Fleet, AnAnnotationDrainsAServerToAnother) {
  const test_support::TempDir folder;
  const std::string secret = folder.write("secret", "ours");
  RunningServer old{{"--agones", "--fleet-secret-file", secret}, sidecar.environment()};
  RunningServer fresh{{"--fleet-secret-file", secret}};
  WalkClient client = join(old);
  sidecar.change([&](auto& record) { record.drain_to = fresh.address(); });
  ASSERT_TRUE(
      run_until(client, [&] { return !old.running() && fresh.errors().find("player_returned") != std::string::npos; }));
  EXPECT_EQ(old.wait(), 0);
  EXPECT_TRUE(is("Shutdown"));
}

TEST_F(Fleet, ALateSidecarWithNoCountersStillHearsReadyAndShutdown) {
  set_mood(Mood::unavailable);
  sidecar.change([](auto& record) { record.counters.clear(); });
  RunningServer server{{"--agones"}, sidecar.environment()};
  ASSERT_TRUE(eventually([&] { return calls("/health") >= 2; }));

  set_mood(Mood::helpful);
  ASSERT_TRUE(eventually([&] { return is("Ready"); }));
  EXPECT_EQ(server.stop(), 0);
  EXPECT_TRUE(is("Shutdown"));
  EXPECT_THAT(test_support::lines_of(server.errors()), testing::Contains(testing::HasSubstr("/health")).Times(1));
}

TEST_F(Fleet, PlayGoesOnWhileTheSidecarHangs) {
  set_mood(Mood::silent);
  RunningServer server{{"--agones"}, sidecar.environment()};
  WalkClient client = join(server);

  // Were the calls made between ticks, each second would bring one burst of frames.
  int moves = 0;
  netcore::Tick last;
  const int pings = calls("/health");
  ASSERT_TRUE(run_until(client, [&] {
    const netcore::Tick tick = client.stats().frame.confirmed;
    if (std::exchange(last, tick) != tick) ++moves;
    return calls("/health") >= pings + 3;
  }));
  EXPECT_GT(moves, 10);
  EXPECT_EQ(server.stop(), 0);
}

TEST_F(Fleet, HealthEndsWhenTheLoopStopsReporting) {
  const auto port = static_cast<std::uint16_t>(std::stoi(sidecar.environment().begin()->second));
  const Log log{LogFormat::text, LogLevel::error};
  Agones agones{{.port = port}, log};
  agones.report({});
  ASSERT_TRUE(eventually([&] { return calls("/health") == 1; }));
  EXPECT_FALSE(eventually([&] { return calls("/health") > 1; }, 2s));
}

TEST_F(Fleet, WithoutTheFlagTheSidecarHearsNothing) {
  RunningServer server{{"--seconds", "2"}, sidecar.environment()};
  EXPECT_EQ(server.wait(), 0);
  EXPECT_THAT(sidecar.record().calls, testing::IsEmpty());
}

}  // namespace
}  // namespace server_app
