#pragma once

#include <optional>

#include "client/feed_receiver.hpp"
#include "state_sync/state_receiver.hpp"

namespace netcore::detail {

// Keeps a confirmed world by applying the server's snapshots.
class StateFeedReceiver : public FeedReceiver {
 public:
  StateFeedReceiver(const Rules& rules, const RoomInfo& room, const LocalSeats& seats, EventLedger& events,
                    FeedStats& stats)
      : FeedReceiver{Feed::state, seats, stats},
        rules_{&rules},
        room_{&room},
        events_{&events},
        profiler_{stats.profile} {}

  // These throw DecodeError.
  void receive(const msg::Snapshot& snapshot, Time now);
  void receive_live(Epoch epoch, Tick tick, BitReader& in, PacketNote* note);

  void profile(bool on) { profiler_.turn(on); }

  [[nodiscard]] std::optional<SnapshotAcknowledgement> acknowledgement() const;
  [[nodiscard]] bool needs_repair() const { return has_base() && receiver_->needs_new_base(); }
  [[nodiscard]] bool is_stale(EntityId id) const { return receiver_ && receiver_->is_stale(id); }
  [[nodiscard]] std::size_t buffered() const { return worlds().size() + (receiver_ ? receiver_->buffered() : 0); }

 private:
  void take_snapshot();

  const Rules* rules_;
  const RoomInfo* room_;
  EventLedger* events_;
  BandwidthProfiler profiler_;
  std::optional<StateReceiver> receiver_;
};

}  // namespace netcore::detail
