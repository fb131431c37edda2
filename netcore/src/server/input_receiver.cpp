#include "server/input_receiver.hpp"

#include <algorithm>
#include <utility>

namespace netcore::detail {

InputReceiver::InputReceiver(const RoomSimulation& simulation, std::span<Seat* const> seats, ServerStats& stats)
    : simulation_{&simulation},
      seat_count_{seats.size()},
      longest_lead_{max_input_lead / simulation.info().tick_period()},
      stats_{&stats} {
  for (std::size_t index = 0; index < seats.size(); ++index) seats_.at(index) = seats[index];
}

bool InputReceiver::receive(const ClientPacket& packet, Time now) {
  if (!arrivals_.add(packet.sequence)) return false;
  unechoed_ = Arrival{packet.sequence, now};
  if (packet.round_trip) stats_->round_trips.add(*packet.round_trip);
  take_inputs(packet);
  return true;
}

void InputReceiver::take_inputs(const ClientPacket& packet) {
  const Tick tick = simulation_->tick();
  for (std::size_t index = 0; index < packet.inputs.size(); ++index) {
    Seat& seat = *seats_[index % seat_count_];
    const Tick stamp = packet.first_input + static_cast<std::int64_t>(index / seat_count_);
    if (!seat.is_new(stamp) || stamp < tick - 4 * longest_lead_) continue;

    const bool too_early = stamp > tick + longest_lead_;
    const Packed& input = packet.inputs[index];
    const bool valid = !too_early && (seat.holds(input) || simulation_->accepts(input));
    const std::optional<ViewTime> view = packet.views.empty() ? std::nullopt : packet.views[index];
    if (!too_early) seat.add_input(stamp, valid ? std::optional{input} : std::nullopt, view);
    if (valid) continue;
    ++inputs_refused_;
    ++stats_->inputs_refused;
  }
}

void InputReceiver::receive(msg::Command command) {
  if (command.seat >= seat_count_) fail_to_decode("a command is for a seat that the client does not hold");
  const Tick stamp = std::min(command.tick, simulation_->tick() + longest_lead_);
  if (!seats_[command.seat]->add_command(command.number, stamp, std::move(command.payload))) {
    fail_to_decode("a command is out of order");
  }
}

std::optional<Echo> InputReceiver::take_echo(Time now) {
  const std::optional<Arrival> arrival = std::exchange(unechoed_, std::nullopt);
  return arrival ? std::optional{Echo{arrival->sequence, now - arrival->at}} : std::nullopt;
}

LinkReport InputReceiver::report() const {
  LinkReport report{
      .packets_received = arrivals_.received(), .packets_sent = arrivals_.sent(), .inputs_refused = inputs_refused_};
  for (const Seat* seat : seats()) {
    report.inputs_due += seat->inputs_due();
    report.inputs_late += seat->inputs_late();
  }
  return report;
}

}  // namespace netcore::detail
