#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "state_sync/replication_state.hpp"
#include "wire/messages.hpp"

namespace netcore::detail {

// The server's side of one client's state feed. snapshot_format.hpp has what it writes.
class StateFeed {
 public:
  // One step of the merge of the baseline with what is in sight.
  struct Item {
    static constexpr std::uint32_t absent = UINT32_MAX;

    std::uint32_t in_baseline = absent;
    std::uint32_t in_sight = absent;
    DeltaCache::News news;
    bool sent = true;
  };

  // Working memory, which a server's feeds share so that it stays in the cache.
  struct Workbench;

  // The replication state must outlive the feed.
  StateFeed(Epoch epoch, ReplicationState& replication) : epoch_{epoch}, replication_{&replication} {}

  [[nodiscard]] Epoch epoch() const { return epoch_; }
  // False for a tick that has not happened.
  bool acknowledge(Tick tick);
  // The replication state may forget the ticks up to this one.
  [[nodiscard]] Tick needs_news_after() const;
  [[nodiscard]] std::size_t buffered() const { return in_flight_ + events_.size() + departed_.size(); }

  // Call once a tick. False if the snapshot must go by the history channel, or wait for the one that does.
  bool write_live(Viewer viewer, Workbench& bench, BitWriter& out);
  // The base, and any snapshot that was too large for a live packet.
  std::optional<BulkMessage> next_bulk(Viewer viewer, Workbench& bench);

 private:
  struct Seen {
    EntityId id;
    std::uint32_t index = 0;  // in the replication state
    Tick since;               // when it came into sight
    Tick sent{-1};
  };

  struct Held {
    EntityId id;
    Tick exact_at;
  };

  // What the client holds if it gets a snapshot.
  struct Snapshot {
    Tick tick;
    std::vector<Held> parts;
    std::uint64_t roster_end = 0;
    Tick news_through;  // of events and roster changes, which take turns when there are too many
    Tick events_through;
  };

  const Outlook& look(Viewer viewer, Workbench& bench);
  void note_events(const Outlook& outlook);
  Snapshot& add_snapshot();
  void write_roster_changes(BitWriter& out, Snapshot& snapshot) const;
  void write_events(BitWriter& out, Snapshot& snapshot) const;
  void merge(std::vector<Item>& items);
  void take_turns(const Outlook& outlook, Workbench& bench, std::size_t bits);
  void write_departed(BitWriter& out) const;
  void write_items(Workbench& bench, bool partial, BitWriter& out) const;
  void remember(const std::vector<Item>& items, Snapshot& snapshot);

  Epoch epoch_;
  ReplicationState* replication_;
  std::optional<Snapshot> baseline_;  // the newest acknowledged snapshot, or the base, which is sure to arrive
  std::vector<Snapshot> snapshots_;   // `in_flight_` of them, oldest first; the others keep their memory for later
  std::size_t in_flight_ = 0;
  std::optional<msg::Snapshot> oversized_;

  std::vector<Seen> sight_;
  std::vector<Held> departed_;         // what left sight since the baseline, and when
  std::vector<std::uint64_t> events_;  // the replication state's numbers for those seen and not yet acknowledged

 public:
  struct Workbench {
    std::vector<Seen> sight;
    std::vector<Item> items;
    std::vector<std::uint32_t> order;
    BitWriter arrivals;
    BitWriter body;
  };
};

}  // namespace netcore::detail
