#pragma once

#include <optional>
#include <span>

#include "state_sync/client_baseline.hpp"
#include "state_sync/news_queue.hpp"
#include "state_sync/replication_state.hpp"
#include "wire/messages.hpp"

namespace netcore::detail {

// The server's side of one client's state feed.
//
// Most snapshots go live. One that must arrive, and in one piece, goes by the history channel: the base, a change of
// level, the room's last, and any with a part that is too large for a datagram.
class StateFeed {
 public:
  // The replication state must outlive the feed.
  StateFeed(Epoch epoch, ReplicationState& replication) : epoch_{epoch}, replication_{&replication} {}

  [[nodiscard]] Epoch epoch() const { return epoch_; }
  void prefetch() const;
  void acknowledge(const SnapshotAck& ack);
  [[nodiscard]] ReplicationState::Needs needs() const;
  [[nodiscard]] std::size_t buffered() const {
    return client_ ? client_->baseline.in_flight() + client_->news.size() : 0;
  }

  // Call on every tick, with a budget of 0 bits if nothing may be sent. Returns the snapshot's datagrams, which are
  // valid until the room's next one is written.
  std::span<const BitWriter> write_live(Viewer viewer, std::size_t budget);
  [[nodiscard]] bool has_bulk() const { return !client_ || reliable_ || owes_last_snapshot(); }
  // Call when the message before has left, until there is none.
  std::optional<BulkMessage> next_bulk(Viewer viewer);

 private:
  struct ClientState {
    ClientBaseline baseline;
    NewsQueue news;
    Tick written_at;
    Tick oldest_sample;
  };

  const Outlook& look(Viewer viewer);
  [[nodiscard]] bool may_write() const;
  [[nodiscard]] bool owes_last_snapshot() const;
  std::span<const BitWriter> write_snapshot(const Outlook& outlook, std::size_t budget);
  Prioritizer::Choice choose(const Outlook& outlook, std::size_t budget);
  void write_reliably(const SnapshotWriter::Snapshot& snapshot);
  void write_base(Viewer viewer);

  Epoch epoch_;
  ReplicationState* replication_;
  std::optional<ClientState> client_;  // none until the base is written
  std::optional<msg::Snapshot> reliable_;
  bool reliable_is_leaving_ = false;
  BitWriter news_;
};

}  // namespace netcore::detail
