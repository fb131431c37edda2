#include "client/local_seats.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace netcore::detail {

void LocalSeats::take(const msg::Welcome& welcome) {
  if (!std::ranges::equal(tokens_, welcome.seats, {}, {}, &msg::SeatGrant::token)) give_up();
  players_.clear();
  tokens_.clear();
  for (const msg::SeatGrant& grant : welcome.seats) {
    commands_.at(players_.size()).resume(grant.last_command);
    players_.push_back(grant.player);
    tokens_.push_back(grant.token);
  }
  inputs_.start(welcome.seats);
  command_size_ = welcome.command_size;
  commands_per_second_ = welcome.commands_per_second;
}

void LocalSeats::give_up() {
  for (std::size_t seat = 0; seat < commands_.size(); ++seat) {
    while (const auto done = commands_.at(seat).take_abandoned()) report(seat, *done);
  }
  players_.clear();
  tokens_.clear();
  inputs_.start({});
}

bool LocalSeats::is_mine(std::optional<PlayerId> player) const {
  return std::find(players_.begin(), players_.end(), player) != players_.end();
}

std::size_t LocalSeats::buffered() const {
  std::size_t count = inputs_.size();
  for (const CommandQueue& queue : commands_) count += queue.size();
  return count;
}

std::uint32_t LocalSeats::add_command(Bytes payload, std::size_t seat) {
  if (seat >= players_.size()) throw std::logic_error{"a command needs a seat: wait until the client has joined"};
  if (payload.size() > command_size_) {
    throw std::length_error{"a command of " + std::to_string(payload.size()) + " bytes is over the server's limit of " +
                            std::to_string(command_size_)};
  }
  commands_.at(seat).add(commands_added_ + 1, inputs_.newest_stamp().value_or(Tick{}) + 1, std::move(payload));
  return ++commands_added_;
}

std::optional<msg::Command> LocalSeats::take_command_to_send(Time now) {
  for (std::size_t seat = 0; seat < players_.size(); ++seat) {
    if (!commands_.at(seat).can_send()) continue;
    if (!command_rate_.allow(now, commands_per_second_)) break;
    return commands_.at(seat).take_next_to_send(seat);
  }
  return std::nullopt;
}

void LocalSeats::settle_commands(const Simulation& confirmed) {
  for (std::size_t seat = 0; seat < players_.size(); ++seat) {
    const SeatLedger* ledger = confirmed.ledger(players_[seat]);
    if (!ledger) continue;
    while (const auto done = commands_.at(seat).take_done(*ledger)) report(seat, *done);
  }
}

void LocalSeats::report(std::size_t seat, CommandQueue::Done done) {
  notices_->post(notice::CommandDone{seat, done.number, done.applied});
}

void LocalSeats::predict_frame(const Simulation& world, FrameData& frame) const {
  frame.clear();
  for (std::size_t seat = 0; seat < players_.size(); ++seat) {
    if (auto input = inputs_.input_for(world.tick() + 1, seat))
      frame.inputs.push_back({players_[seat], std::move(*input)});
    if (const auto lag = inputs_.lag_for(world.tick() + 1, seat))
      frame.lags.push_back({players_[seat], bounded_lag(*lag, UINT32_MAX)});
    commands_.at(seat).predict(world, players_[seat], frame);
  }
}

}  // namespace netcore::detail
