#pragma once

#include <cstdint>
#include <vector>

#include "platform/prefetch.hpp"
#include "state_sync/replication_state.hpp"
#include "wire/snapshot_ack.hpp"

namespace netcore::detail {

// The changes to the roster and the events that one client has not acknowledged. The first datagram of each snapshot
// repeats them, oldest first, as far as there is room.
class NewsQueue {
 public:
  // The client has all up to now.
  explicit NewsQueue(const ReplicationState& replication);

  void prefetch() const { platform::prefetch_ends(in_flight_); }
  // Call on every tick.
  void note_events(const Outlook& outlook);
  // For the snapshot of this tick. False, and nothing is written, if there is no news.
  bool write(BitWriter& out);
  void acknowledge(const SnapshotAck& ack);
  // What was written last is sure to arrive.
  void note_sent_reliably();

  // The client has all the news up to this tick.
  [[nodiscard]] Tick through() const { return acknowledged_.through; }
  [[nodiscard]] std::size_t size() const { return events_.size(); }

 private:
  // How far the news in one snapshot went.
  struct Mark {
    Tick tick;
    std::uint64_t roster_end = 0;
    Tick events_through;
    Tick through;
  };

  void write_roster_changes(BitWriter& out, Mark& mark) const;
  void write_events(BitWriter& out, Mark& mark) const;

  const ReplicationState* replication_;
  Mark acknowledged_;
  std::vector<Mark> in_flight_;
  std::vector<std::uint64_t> events_;  // the room's numbers for those that the client may see
};

}  // namespace netcore::detail
