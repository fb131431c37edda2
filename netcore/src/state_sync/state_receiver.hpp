#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "state_sync/received_baseline.hpp"
#include "state_sync/replica_world.hpp"
#include "wire/snapshot_ack.hpp"

namespace netcore::detail {

// The client's side of the state feed: it gathers datagrams into snapshots. snapshot_format.hpp has what it reads.
//
// A snapshot is closed when all of it is there, or when the rest must be lost. Only then does the world move.
class StateReceiver {
 public:
  struct Event {
    Tick tick;
    Bytes payload;
  };

  // `blank` is a world of the room with nothing in it. `on_snapshot` is called each time that the world has moved.
  StateReceiver(std::unique_ptr<Simulation> blank, BandwidthProfiler& profiler, std::function<void()> on_snapshot);

  // Both ignore what is old, or builds on a snapshot that has not arrived. They throw DecodeError, and then it is as if
  // the datagram had been lost. The first returns whether it took the datagram.
  bool read_live(BitReader& in, Tick tick);
  void read_reliable(BitReader& in, Tick tick);

  // Null until the base has arrived.
  [[nodiscard]] const Simulation* world() const { return world_ ? &world_->world() : nullptr; }
  [[nodiscard]] bool is_stale(EntityId id) const { return world_ && world_->is_stale(id); }
  [[nodiscard]] std::size_t stale_parts() const { return world_ ? world_->stale_parts() : 0; }
  [[nodiscard]] std::size_t buffered() const { return closed_.size(); }
  // Datagrams keep failing that were not damaged on the way, so the baseline must be wrong.
  [[nodiscard]] bool needs_new_base() const;
  // Only after the base.
  [[nodiscard]] SnapshotAck acknowledgement() const;

  [[nodiscard]] Tick baseline() const { return baseline_.tick(); }
  // Of the snapshot that was closed last.
  [[nodiscard]] std::span<const Event> new_events() const { return events_; }
  [[nodiscard]] Tick events_through() const { return events_through_; }

 private:
  struct Snapshot {
    Tick tick;
    DatagramSet arrived = 0;
    PartUpdates parts;
  };

  struct News {
    std::optional<Roster> roster;
    std::vector<Event> events;
    Tick events_through;
  };

  // What is known of the snapshot that is still arriving.
  struct Progress {
    DatagramSet expected = 0;  // known from its last datagram
    bool complete = true;
    bool cut = false;
    std::vector<PlaceRange> confirmed;
    News news;
  };

  [[nodiscard]] bool has(Tick tick) const;
  void read_base(BitReader& in, Tick tick);
  void open(Tick tick, Tick baseline);
  void read_body(BitReader& in, const DatagramHeader& header);
  [[nodiscard]] News read_news(BitReader& in) const;
  void close();
  void confirm_unchanged();

  std::unique_ptr<Simulation> blank_;
  BandwidthProfiler* profiler_;
  std::function<void()> on_snapshot_;
  ReceivedBaseline baseline_;
  std::optional<ReplicaWorld> world_;
  std::deque<Snapshot> closed_;  // since the baseline
  Snapshot open_;                // its tick is the newest that was heard of
  Progress progress_;
  bool is_open_ = false;
  Tick reordered_at_{INT64_MIN / 2};
  int failures_ = 0;

  std::vector<Event> events_;
  Tick events_through_;
  PartUpdates spare_;
  std::vector<EntityId> unchanged_;
};

}  // namespace netcore::detail
