#include "client/command_queue.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace netcore::detail {

// A server that lost the end of its journal counts from further back than this client.
void CommandQueue::resume(std::uint32_t last_taken) {
  last_sent_ = last_numbered_ = last_taken;
  last_confirmed_.reset();
  for (Command& command : commands_) {
    if (command.seat_number > last_taken) command.seat_number = ++last_numbered_;
    command.stamp = {};
  }
}

void CommandQueue::add(std::uint32_t number, Tick stamp, Bytes payload) {
  if (commands_.size() == 1024) throw std::length_error{"1024 commands are waiting already"};
  commands_.push_back({number, ++last_numbered_, stamp, std::move(payload)});
}

bool CommandQueue::can_send() const {
  const bool has_unsent = !commands_.empty() && commands_.back().seat_number > last_sent_;
  return has_unsent && last_confirmed_ && last_sent_ < *last_confirmed_ + command_window;
}

msg::Command CommandQueue::take_next_to_send(std::size_t seat) {
  const Command& command = *std::ranges::upper_bound(commands_, last_sent_, {}, &Command::seat_number);
  last_sent_ = command.seat_number;
  return {static_cast<std::uint8_t>(seat), command.seat_number, command.stamp, command.payload};
}

std::optional<CommandQueue::Done> CommandQueue::take_done(const SeatLedger& ledger) {
  last_confirmed_ = ledger.last_command;
  if (commands_.empty() || commands_.front().seat_number > std::min(ledger.last_command, last_sent_)) return {};
  const std::uint32_t age = ledger.last_command - commands_.front().seat_number;
  const Done done{commands_.front().number, age >= command_window || (ledger.refusals >> age & 1U) == 0};
  commands_.pop_front();
  return done;
}

std::optional<CommandQueue::Done> CommandQueue::take_abandoned() {
  if (commands_.empty()) return std::nullopt;
  const Done done{commands_.front().number, false};
  commands_.pop_front();
  return done;
}

void CommandQueue::predict(const Simulation& world, PlayerId player, FrameData& frame) const {
  const SeatLedger* ledger = commands_.empty() ? nullptr : world.ledger(player);
  if (!ledger) return;
  for (const Command& command : commands_) {
    if (command.stamp > world.tick() + 1 || command.seat_number > last_sent_) break;
    if (command.seat_number <= ledger->last_command) continue;
    const bool allowed = world.allows(player, command.payload);
    frame.commands.push_back({player, allowed ? std::optional{command.payload} : std::nullopt});
  }
}

}  // namespace netcore::detail
