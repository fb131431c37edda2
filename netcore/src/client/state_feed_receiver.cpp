#include "client/state_feed_receiver.hpp"

#include "world/keyframe.hpp"

namespace netcore::detail {

void StateFeedReceiver::receive(const msg::Snapshot& snapshot, Time now) {
  count_bytes(snapshot.bits.size());
  if (!expects(snapshot.epoch)) return;
  if (!has_base()) receiver_.emplace(first_world(*rules_, *room_));
  BitReader in{snapshot.bits};
  if (!apply(in, snapshot.tick) || has_base()) return;
  skip_events_through(snapshot.tick);
  go_live(now);
}

void StateFeedReceiver::receive_live(Epoch epoch, Tick tick, BitReader& in, PacketNote* note) {
  count_bytes(bytes_for(in.left()));
  if (takes_live(epoch) && apply(in, tick) && note) note->baseline = receiver_->baseline();
}

bool StateFeedReceiver::apply(BitReader& in, Tick tick) {
  if (!receiver_->read(in, tick)) return false;
  confirm(*receiver_->world());
  ++stats().ticks_confirmed;

  events_->begin_pass();
  for (const StateReceiver::Event& event : receiver_->new_events()) {
    events_->note(event.tick, event.payload, Certainty::confirmed);
  }
  pass_events_through(receiver_->events_through());
  return true;
}

std::optional<Acknowledgement> StateFeedReceiver::acknowledgement() const {
  if (!has_base()) return std::nullopt;
  return Acknowledgement{epoch(), receiver_->world()->tick()};
}

}  // namespace netcore::detail
