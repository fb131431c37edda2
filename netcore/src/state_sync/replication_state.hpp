#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "state_sync/delta_cache.hpp"
#include "state_sync/interest.hpp"
#include "state_sync/prioritizer.hpp"
#include "state_sync/snapshot_writer.hpp"

namespace netcore::detail {

// Items that are numbered in the order of their ticks, and forgotten from the old end.
template <class Item>
class TickLog {
 public:
  struct Entry {
    Tick tick;
    Item item;
  };

  void add(Tick tick, Item item) { entries_.push_back({tick, std::move(item)}); }
  void forget_through(Tick tick) {
    for (; !entries_.empty() && entries_.front().tick <= tick; ++begin_) entries_.pop_front();
  }

  [[nodiscard]] std::uint64_t end() const { return begin_ + entries_.size(); }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  const Entry& operator[](std::uint64_t number) const { return entries_[static_cast<std::size_t>(number - begin_)]; }

 private:
  std::uint64_t begin_ = 0;
  std::deque<Entry> entries_;
};

// The work on one tick of a room that all its state feeds share. A room has one only while it has such a feed.
class ReplicationState {
 public:
  // How far back the feeds reach.
  struct Needs {
    Tick news_after{INT64_MAX};
    Tick oldest_sample{INT64_MAX};

    void include(const Needs& other);
  };

  // It keeps a reference to the room's world.
  explicit ReplicationState(const Simulation& world);

  // Call after each step.
  void update(const FrameData& frame, const Needs& needs);

  [[nodiscard]] const Simulation& world() const { return *world_; }
  [[nodiscard]] DeltaCache& deltas() { return deltas_; }
  [[nodiscard]] Interest& interest() { return interest_; }
  [[nodiscard]] Prioritizer& prioritizer() { return prioritizer_; }
  [[nodiscard]] SnapshotWriter& writer() { return writer_; }
  // Each already packed: a set flag and the Player, or a clear one and the id of one who left.
  [[nodiscard]] const TickLog<BitWriter>& roster_changes() const { return roster_changes_; }
  // Where and for whom this tick's events happened. They are the last of `events`.
  [[nodiscard]] std::span<const EmittedEvent> new_events() const { return world_->core().events; }
  [[nodiscard]] const TickLog<Bytes>& events() const { return events_; }

 private:
  void note_roster_change(PlayerId id);

  const Simulation* world_;
  DeltaCache deltas_;
  Interest interest_;
  Prioritizer prioritizer_;
  SnapshotWriter writer_;
  TickLog<BitWriter> roster_changes_;
  TickLog<Bytes> events_;
};

}  // namespace netcore::detail
