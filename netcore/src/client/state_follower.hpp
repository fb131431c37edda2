#pragma once

#include <optional>

#include "client/follower.hpp"
#include "state_sync/state_receiver.hpp"

namespace netcore::detail {

// Keeps a confirmed world by applying the server's snapshots.
class StateFollower : public Follower {
 public:
  StateFollower(ClientContext& context, const RoomInfo& room, const LocalSeats& seats, EventLedger& ledger)
      : Follower{Feed::state, context, seats}, room_{&room}, ledger_{&ledger} {}

  // These throw DecodeError.
  void receive(const msg::Snapshot& snapshot);
  void receive_live(Epoch epoch, Tick tick, BitReader& in, PacketNote* note);

  [[nodiscard]] std::optional<Acknowledgement> acknowledgement() const;
  [[nodiscard]] bool is_stale(EntityId id) const { return receiver_ && receiver_->is_stale(id); }
  [[nodiscard]] std::size_t buffered() const { return timeline.size() + (receiver_ ? receiver_->buffered() : 0); }

 private:
  bool apply(BitReader& in, Tick tick);

  const RoomInfo* room_;
  EventLedger* ledger_;
  std::optional<StateReceiver> receiver_;
};

}  // namespace netcore::detail
