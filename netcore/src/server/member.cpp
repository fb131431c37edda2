#include "server/member.hpp"

namespace netcore::detail {
namespace {

std::vector<PlayerId> players_in(const std::vector<Seat*>& seats) {
  std::vector<PlayerId> players;
  for (const Seat* seat : seats) players.push_back(seat->player());
  return players;
}

// An honest player's lag is the round trip, and the margins that their two clocks keep for jitter and for loss.
Duration longest_honest_lag(const SendBudget& link) {
  return link.round_trip() + std::chrono::milliseconds{200} + 6 * link.period();
}

}  // namespace

Member::Member(Connection& connection, Visit visit, RoomSimulation& simulation, const std::vector<Seat*>& seats,
               Outbox& outbox, FeedSender::Scratch& scratch, ServerStats& stats)
    : connection_{&connection},
      visit_{visit},
      simulation_{&simulation},
      inputs_{simulation, seats, stats},
      feeds_{connection, simulation, players_in(seats), scratch, stats},
      messages_{connection, visit, outbox, players_in(seats)} {}

void Member::prefetch_seats() const {
  for (const Seat* seat : seats()) platform::prefetch(*seat);
}

bool Member::read_packet(ByteView bytes, ClientPacket& packet) const {
  if (!same_visit(peek_visit(bytes), visit_)) return false;
  read_client_packet(bytes, simulation_->tick(), seats().size(), packet);
  return true;
}

void Member::receive(const ClientPacket& packet, Time now) {
  if (!packet.views.empty()) {
    const std::int64_t longest = lag_of(longest_honest_lag(connection_->budget()), simulation_->info().tick_rate);
    for (Seat* seat : seats()) seat->limit_lag(longest);
  }
  if (inputs_.receive(packet, now)) feeds_.acknowledge(packet, now);
}

std::optional<BulkMessage> Member::next_bulk() {
  std::optional<BulkMessage> batch = messages_.next_bulk();
  return batch ? std::move(batch) : feeds_.next_bulk();
}

void Member::send_tick(Time now) {
  // Not on the ticks whose frames carry a hash, to keep packets even.
  report_is_due_ |= simulation_->info().hashes(simulation_->tick() + 1);
  const std::optional<std::size_t> budget = connection_->budget().for_tick(now);
  if (!budget) return feeds_.skip_tick();

  ServerHeader header{.visit = visit_, .tick = simulation_->tick(), .echo = inputs_.take_echo(now)};
  if (std::exchange(report_is_due_, false)) {
    header.report = inputs_.report();
    header.report->budget = static_cast<std::uint64_t>(connection_->budget().rate());
  }
  feeds_.send_tick(header, *budget, now);
}

}  // namespace netcore::detail
