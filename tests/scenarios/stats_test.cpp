// Each figure that clients and servers offer is filled in.
#include <gmock/gmock.h>

#include "dots.hpp"

namespace scenario {
namespace {

using ::testing::Each;
using ::testing::Gt;

class Stats : public ::testing::Test {
 protected:
  DotMatch match{{.players = 2, .mode = Mode::both, .link = LinkConditions::even(60ms)}};
};

TEST_F(Stats, OfAClient) {
  match.keys(0).move = 2;
  match.run(2s);
  const ClientStats& stats = match.client(0).stats();
  EXPECT_GT(stats.input_tick, stats.server_tick);
  EXPECT_THAT((std::array{stats.round_trip, stats.input_slack, stats.view_delay}), Each(Gt(0ms)));
  EXPECT_LT(stats.jitter, 20ms);
  EXPECT_EQ(stats.loss_up + stats.loss_down, 0);
  EXPECT_EQ(stats.inputs_late + stats.reconnects + stats.malformed + stats.traffic.rejected, 0U);
  const Traffic& traffic = stats.traffic;
  EXPECT_THAT(
      (std::array<std::uint64_t, 7>{stats.inputs_expected, stats.inputs_refused, stats.buffered, traffic.bytes_sent,
                                    traffic.bytes_received, traffic.datagrams_sent, traffic.datagrams_received}),
      Each(Gt(0U)));

  for (const FeedStats& feed : {stats.frame, stats.state, stats.of(Feed::state)}) {
    EXPECT_EQ(std::tuple(feed.phase, feed.progress), std::tuple(FeedPhase::live, 1.0F));
    EXPECT_GE(feed.predicted - feed.confirmed, feed.rollback_depth);
    EXPECT_THAT((std::array{feed.ticks_confirmed, feed.bytes_received, feed.start_bytes}), Each(Gt(0U)));
    EXPECT_GT(feed.start_time, 0ms);
    EXPECT_EQ(std::tuple(feed.corrections, feed.correction_size), std::tuple(0U, 0.0));
  }
  static_assert(FeedPhase::off < FeedPhase::starting && FeedPhase::starting < FeedPhase::catching_up);

  const PacketNote& packet = stats.packets.back();
  EXPECT_EQ(std::tuple(packet.lost, packet.frames - packet.repeated_frames), std::tuple(false, 1));
  EXPECT_LT(std::max(packet.frame_cursor, packet.baseline), packet.tick);
}

TEST_F(Stats, OfAServer) {
  match.keys(0).move = 2;
  match.run(2s);
  const ServerStats stats = match.server().stats();
  EXPECT_EQ(std::tuple(stats.connections, stats.players, stats.seats, stats.spectators, stats.rooms),
            std::tuple(2, 2, 2, 0, 1));
  EXPECT_THAT((std::array<std::uint64_t, 7>{stats.log_bytes, stats.buffered, stats.ticks, stats.frame_bytes,
                                            stats.state_bytes, stats.inputs_refused, stats.traffic.bytes_sent}),
              Each(Gt(0U)));
  EXPECT_EQ(stats.late_ticks + stats.malformed, 0U);
  EXPECT_GT(std::min(stats.tick_times.sum, stats.round_trips.sum), 0ms);

  Histogram histogram;
  histogram.add(1h);
  EXPECT_EQ(histogram.counts.at(Histogram::bounds_in_seconds.size()), 1U);
}

}  // namespace
}  // namespace scenario
