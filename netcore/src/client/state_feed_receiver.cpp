#include "client/state_feed_receiver.hpp"

#include "world/keyframe.hpp"

namespace netcore::detail {

void StateFeedReceiver::receive(const msg::Snapshot& snapshot, Time now) {
  count_bytes(snapshot.bits.size());
  if (!expects(snapshot.epoch)) return;
  if (!has_base()) receiver_.emplace(first_world(*rules_, *room_), profiler_, [this] { take_snapshot(); });
  BitReader in{snapshot.bits};
  receiver_->read_reliable(in, snapshot.tick);
  if (has_base() || !receiver_->world()) return;
  skip_events_through(snapshot.tick);
  go_live(now);
}

void StateFeedReceiver::receive_live(Epoch epoch, Tick tick, BitReader& in, PacketNote* note) {
  count_bytes(bytes_for(in.left()));
  if (takes_live(epoch) && receiver_->read_live(in, tick) && note) note->baseline = receiver_->baseline();
}

void StateFeedReceiver::take_snapshot() {
  confirm(*receiver_->world());
  ++stats().ticks_confirmed;
  stats().stale = receiver_->stale_parts();
  profiler_.count_waiting(*receiver_->world(), [this](EntityId id) { return receiver_->is_stale(id); });

  events_->begin_pass();
  for (const StateReceiver::Event& event : receiver_->new_events()) {
    events_->note(event.tick, event.payload, Certainty::confirmed);
  }
  pass_events_through(receiver_->events_through());
}

std::optional<SnapshotAcknowledgement> StateFeedReceiver::acknowledgement() const {
  if (!has_base()) return std::nullopt;
  return SnapshotAcknowledgement{epoch(), receiver_->acknowledgement()};
}

}  // namespace netcore::detail
