#pragma once

#include <optional>
#include <vector>

#include "frame_sync/frame_feed.hpp"
#include "server/connection.hpp"
#include "server/room_simulation.hpp"
#include "state_sync/state_feed.hpp"
#include "wire/live.hpp"

namespace netcore::detail {

// Sends one client its feeds: live packets each tick, and bulk data for what does not fit them.
class FeedSender {
 public:
  // Working memory, which a server's clients share so that it stays in the cache.
  struct Scratch {
    BitWriter packet;
    BitWriter frames;
  };

  // A client with no players is a spectator.
  FeedSender(Connection& connection, RoomSimulation& simulation, std::vector<PlayerId> players, Scratch& scratch,
             ServerStats& stats);

  [[nodiscard]] const std::optional<StateFeed>& state_feed() const { return state_feed_; }
  void prefetch() const;
  [[nodiscard]] bool is_stranded() const { return frame_feed_ && frame_feed_->is_stranded(); }
  [[nodiscard]] Viewer viewer();

  void start_frames(const msg::StartFeed& request);
  void start_snapshots(Epoch epoch, ReplicationState& replication);
  void stop(Feed feed);
  // Stops any other feed, and tells the client.
  void allow(Mode modes);
  void ask_to_switch(Mode mode);
  void follow(PlayerId player) { followed_ = player; }

  void acknowledge(const ClientPacket& packet, Time now);
  // Call one of these after each tick. The budget is in bytes, for both feeds.
  void send_tick(ServerHeader header, std::size_t budget, Time now);
  void skip_tick();
  // Call in place of those while the room stands still.
  void send_again(const ServerHeader& header) {
    connection_->send_live(write_packet(header, write_frames(feed_bits), nullptr));
  }
  std::optional<BulkMessage> next_bulk();

 private:
  const BitWriter* write_frames(std::size_t budget);
  std::span<const BitWriter> write_snapshot(std::size_t bits);
  ByteView write_packet(const ServerHeader& header, const BitWriter* frames, const BitWriter* snapshot);

  Connection* connection_;
  RoomSimulation* simulation_;
  std::vector<PlayerId> players_;
  Scratch* scratch_;
  ServerStats* stats_;
  PlayerId followed_;
  std::int64_t ticks_skipped_ = 0;

  std::optional<FrameFeed> frame_feed_;
  std::optional<StateFeed> state_feed_;
  std::optional<SnapshotAck> acknowledged_;  // It waits for the tick, which has the baseline in the cache anyway.
  // In order, as a switch may need the modes before it, and a feed that was forbidden for a moment must start again.
  std::vector<BulkMessage> mode_changes_;
};

}  // namespace netcore::detail
