#include "client/local_seats.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "client/session.hpp"

namespace netcore::detail {
namespace {

constexpr std::size_t most_waiting = 1024;

void check_input(const Packed& input, std::size_t seat) {
  if (seat >= max_local_seats)
    throw std::out_of_range{"a client has at most " + std::to_string(max_local_seats) + " seats"};
  if (input.bytes.size() <= max_input_size) return;
  throw std::length_error{"an input of " + std::to_string(input.bytes.size()) + " bytes is over the limit of " +
                          std::to_string(max_input_size)};
}

}  // namespace

LocalSeats::LocalSeats(ClientContext& context) : context_{&context} {
  for (Seat& seat : seats_) seat.input = context.rules->idle_input();
}

void LocalSeats::take(const msg::Welcome& welcome) {
  if (!std::ranges::equal(tokens_, welcome.seats, {}, {}, &msg::SeatGrant::token)) give_up();
  players_.clear();
  tokens_.clear();
  for (const msg::SeatGrant& grant : welcome.seats) {
    take_seat(seats_.at(players_.size()), grant);
    players_.push_back(grant.player);
    tokens_.push_back(grant.token);
  }
  stamped_.clear();
  acknowledged_ = {};
  command_size_ = welcome.command_size;
  commands_per_second_ = welcome.commands_per_second;
}

void LocalSeats::take_seat(Seat& seat, const msg::SeatGrant& grant) {
  // The seat's counters go on from where the world has them, or the difference would count as presses.
  const Rules& rules = *context_->rules;
  seat.offsets = press_offsets(rules, seat.input, rules.valid(grant.held) ? grant.held : rules.idle_input());

  // A server that lost the end of its journal counts from further back than this client.
  seat.last_sent = seat.last_numbered = grant.last_command;
  seat.last_confirmed.reset();
  for (Command& command : seat.commands) {
    if (command.seat_number > grant.last_command) command.seat_number = ++seat.last_numbered;
    command.stamp = {};
  }
}

void LocalSeats::give_up() {
  for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
    for (const Command& command : std::exchange(seats_.at(seat).commands, {})) {
      context_->notices.post(notice::CommandDone{seat, command.number, false});
    }
  }
  players_.clear();
  tokens_.clear();
  stamped_.clear();
}

bool LocalSeats::is_mine(std::optional<PlayerId> player) const {
  return std::find(players_.begin(), players_.end(), player) != players_.end();
}

std::size_t LocalSeats::buffered() const {
  std::size_t count = stamped_.size();
  for (const Seat& seat : seats_) count += seat.queue.size() + seat.commands.size();
  return count;
}

void LocalSeats::set_input(Packed input, std::size_t seat) {
  check_input(input, seat);
  seats_.at(seat).input = std::move(input);
  seats_.at(seat).takes_queued = false;
}

void LocalSeats::queue_input(Packed input, std::size_t seat) {
  check_input(input, seat);
  if (queued(seat) == most_waiting) throw std::length_error{"1024 inputs are queued already"};
  seats_.at(seat).queue.push_back(std::move(input));
  seats_.at(seat).takes_queued = true;
}

std::int64_t LocalSeats::most_stampable() const {
  std::size_t most = most_waiting;
  for (const Seat& seat : std::span{seats_}.first(players_.size())) {
    if (seat.takes_queued) most = std::min(most, seat.queue.size());
  }
  return static_cast<std::int64_t>(most);
}

Packed LocalSeats::outgoing(const Seat& seat) const {
  return shift_presses(*context_->rules, seat.input, seat.offsets);
}

void LocalSeats::stamp(Tick tick) {
  stamped_.push_back({tick});
  for (std::size_t index = 0; index < players_.size(); ++index) {
    Seat& seat = seats_.at(index);
    if (!seat.queue.empty()) {
      seat.input = std::move(seat.queue.front());
      seat.queue.pop_front();
    }
    stamped_.back().inputs.at(index) = outgoing(seat);
  }
}

std::optional<Tick> LocalSeats::newest_stamp() const {
  return stamped_.empty() ? std::nullopt : std::optional{stamped_.back().tick};
}

bool LocalSeats::has_fresh_input() const {
  for (std::size_t index = 0; index < players_.size() && !stamped_.empty(); ++index) {
    if (outgoing(seats_.at(index)) != stamped_.back().inputs.at(index)) return true;
  }
  return false;
}

void LocalSeats::write_inputs(Tick server_tick, std::size_t most_ticks, ClientPacket& packet) const {
  packet.inputs.clear();
  if (stamped_.empty() || stamped_.back().tick <= acknowledged_) return;

  // The newest goes even if it is late: the server would rather have it than repeat an older one.
  auto first = stamped_.end() - 1;
  for (std::size_t ticks = 1; first != stamped_.begin() && ticks < most_ticks; ++ticks, --first) {
    const Tick before = std::prev(first)->tick;
    if (before != first->tick - 1 || before <= std::max(acknowledged_, server_tick)) break;
  }
  packet.first_input = first->tick;
  for (; first != stamped_.end(); ++first) {
    packet.inputs.insert(packet.inputs.end(), first->inputs.begin(), first->inputs.begin() + std::ssize(players_));
  }
}

void LocalSeats::forget_through(Tick tick) {
  while (stamped_.size() > 1 && stamped_.front().tick <= tick) stamped_.pop_front();
}

std::uint32_t LocalSeats::add_command(Bytes payload, std::size_t seat) {
  if (seat >= players_.size()) throw std::logic_error{"a command needs a seat: wait until the client has joined"};
  if (payload.size() > command_size_) {
    throw std::length_error{"a command of " + std::to_string(payload.size()) + " bytes is over the server's limit of " +
                            std::to_string(command_size_)};
  }
  Seat& sender = seats_.at(seat);
  if (sender.commands.size() == most_waiting) throw std::length_error{"1024 commands are waiting already"};
  sender.commands.push_back(
      {++commands_added_, ++sender.last_numbered, newest_stamp().value_or(Tick{}) + 1, std::move(payload)});
  return commands_added_;
}

void LocalSeats::send_commands(Session& session) {
  for (std::size_t index = 0; index < players_.size(); ++index) {
    Seat& seat = seats_.at(index);
    if (!seat.last_confirmed || seat.last_sent == seat.last_numbered) continue;
    for (const Command& command : seat.commands) {
      if (command.seat_number <= seat.last_sent) continue;
      if (command.seat_number > *seat.last_confirmed + command_window) break;
      if (!command_rate_.allow(context_->now, commands_per_second_)) return;
      session.send(msg::Command{static_cast<std::uint8_t>(index), command.seat_number, command.stamp, command.payload});
      seat.last_sent = command.seat_number;
    }
  }
}

void LocalSeats::settle_commands(const Simulation& confirmed) {
  for (std::size_t index = 0; index < players_.size(); ++index) {
    Seat& seat = seats_.at(index);
    const SeatLedger* ledger = confirmed.ledger(players_[index]);
    if (!ledger) continue;
    seat.last_confirmed = ledger->last_command;
    const std::uint32_t done = std::min(ledger->last_command, seat.last_sent);
    for (; !seat.commands.empty() && seat.commands.front().seat_number <= done; seat.commands.pop_front()) {
      const std::uint32_t age = ledger->last_command - seat.commands.front().seat_number;
      const bool refused = age < command_window && (ledger->refusals >> age & 1U) != 0;
      context_->notices.post(notice::CommandDone{index, seat.commands.front().number, !refused});
    }
  }
}

void LocalSeats::predict_frame(const Simulation& world, FrameData& frame) const {
  const Tick tick = world.tick() + 1;
  const auto stamped = std::ranges::lower_bound(stamped_, tick, {}, &Stamped::tick);
  frame.clear();
  for (std::size_t index = 0; index < players_.size(); ++index) {
    const PlayerId player = players_[index];
    const Seat& seat = seats_.at(index);
    if (stamped == stamped_.end()) {
      frame.inputs.push_back({player, outgoing(seat)});
    } else if (stamped->tick == tick) {
      frame.inputs.push_back({player, stamped->inputs.at(index)});
    }

    const SeatLedger* ledger = seat.commands.empty() ? nullptr : world.ledger(player);
    for (auto command = seat.commands.begin(); ledger && command != seat.commands.end(); ++command) {
      if (command->stamp > tick || command->seat_number > seat.last_sent) break;
      if (command->seat_number <= ledger->last_command) continue;
      const bool allowed = world.allows(player, command->payload);
      frame.commands.push_back({player, allowed ? std::optional{command->payload} : std::nullopt});
    }
  }
}

}  // namespace netcore::detail
