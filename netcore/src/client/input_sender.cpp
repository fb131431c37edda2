#include "client/input_sender.hpp"

#include <algorithm>
#include <utility>

namespace netcore::detail {
namespace {

// Inputs that are later than this are not stamped at all.
constexpr Duration longest_backlog = std::chrono::milliseconds{250};

}  // namespace

void InputSender::start_link(const msg::Welcome& welcome) {
  packet_.visit = welcome.visit;
  first_input_ = welcome.first_input;
  newest_sent_ = {};
}

void InputSender::update(Time now, const std::optional<Acknowledgement>& frames,
                         const std::optional<SnapshotAcknowledgement>& snapshot) {
  packet_.frames = frames;
  packet_.snapshot = snapshot;
  if (stamp_inputs(now) || now >= next_bare_packet()) send_packet(now);
  while (std::optional<msg::Command> command = seats_->take_command_to_send(now))
    connection_->send(std::move(*command));
}

// Only when no input is due does a packet go for the acknowledgements alone.
Time InputSender::next_bare_packet() const { return sent_at_ + period_ * (seats_->inputs().newest_stamp() ? 2 : 1); }

Time InputSender::next_update(Time now) const {
  const std::optional<Tick> stamp = seats_->inputs().newest_stamp();
  const Time due = stamp ? clocks_->input_clock().time_of(*stamp + 1) : Time::max();
  return std::min(due > now ? due : Time::max(), next_bare_packet());
}

InputSender::TickRange InputSender::ticks_to_stamp(Time now) const {
  const TickClock& clock = clocks_->input_clock();
  if (seats_->players().empty() || !clock.is_running()) return {Tick{1}, Tick{0}};
  const Tick due = whole_ticks(clock.position(now));
  const Tick last = std::min(due, clocks_->furthest_input());
  const std::optional<Tick> newest = seats_->inputs().newest_stamp();

  // A room that waits wants every tick that it has not sealed.
  if (first_input_) return {std::max(newest ? *newest + 1 : *first_input_, link_->server_tick() + 1), last};
  const bool goes_on = newest && due - *newest <= longest_backlog / period_;
  return {goes_on ? *newest + 1 : due, last};
}

int InputSender::inputs_due(Time now) const {
  const TickRange ticks = ticks_to_stamp(now);
  return static_cast<int>(std::max<std::int64_t>(0, ticks.last - ticks.first + 1));
}

bool InputSender::stamp_inputs(Time now) {
  InputBuffer& inputs = seats_->inputs();
  TickRange ticks = ticks_to_stamp(now);
  // A game that queues its inputs was told how many are due before this update moved the clock.
  ticks.last = std::min(ticks.last, ticks.first + (inputs.most_stampable() - 1));
  if (ticks.first > ticks.last) return false;
  clocks_->note_stamping_delay(now - clocks_->input_clock().time_of(ticks.first));
  for (Tick tick = ticks.first; tick <= ticks.last; tick = tick + 1) inputs.stamp(tick);
  stats_->input_tick = ticks.last;
  return true;
}

// An input is repeated only while a copy can still arrive in time. The clock's margin grows with loss and jitter, so
// the number of copies follows those, and not the round trip. A room that waits can use a copy however late it is.
Tick InputSender::oldest_input_to_send(Time now) const {
  const Tick unsealed = link_->server_tick() + 1;
  const TickClock& clock = clocks_->input_clock();
  if (first_input_ || !clock.is_running()) return unsealed;
  return std::max(unsealed, std::min(clock.first_not_past(now), newest_sent_ + 1));
}

void InputSender::send_packet(Time now) {
  const InputBuffer& inputs = seats_->inputs();
  packet_.sequence = link_->note_sent(inputs.newest_stamp().value_or(Tick{}));
  packet_.heard = link_->take_heard(connection_->transport().traffic());
  packet_.round_trip.reset();
  if (now - round_trip_told_at_ >= std::chrono::seconds{1} && link_->round_trip() > Duration{}) {
    packet_.round_trip = link_->round_trip();
    round_trip_told_at_ = now;
  }

  std::size_t most_ticks = max_inputs_per_packet;
  do {
    inputs.write(oldest_input_to_send(now), std::exchange(most_ticks, most_ticks / 2), packet_);
    bits_.clear();
    write_client_packet(bits_, packet_, seats_->players().size());
  } while (bits_.bytes().size() > max_live_size);
  connection_->send_live(bits_.bytes());
  sent_at_ = now;
  newest_sent_ = inputs.newest_stamp().value_or(Tick{});
}

}  // namespace netcore::detail
