#include "client/input_buffer.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace netcore::detail {
namespace {

constexpr std::size_t most_queued = 1024;

void check_input(const Packed& input, std::size_t seat) {
  if (seat >= max_local_seats) {
    throw std::out_of_range{"a client has at most " + std::to_string(max_local_seats) + " seats"};
  }
  if (input.bytes.size() <= max_input_size) return;
  throw std::length_error{"an input of " + std::to_string(input.bytes.size()) + " bytes is over the limit of " +
                          std::to_string(max_input_size)};
}

ViewStamper::Change change_between(const Rules& rules, const Packed& from, const Packed& to) {
  if (from == to) return ViewStamper::Change::none;
  const bool pressed = std::ranges::any_of(press_offsets(rules, from, to), [](int presses) { return presses != 0; });
  return pressed ? ViewStamper::Change::press : ViewStamper::Change::other;
}

}  // namespace

InputBuffer::InputBuffer(const Rules& rules) : rules_{&rules}, rewinds_{rules.traits().can_be_hit} {
  for (Seat& seat : seats_) seat.input = rules.idle_input();
}

void InputBuffer::start(std::span<const msg::SeatGrant> grants) {
  seats_taken_ = 0;
  for (const msg::SeatGrant& grant : grants) {
    // The seat's counters go on from where the world has them, or the difference would count as presses.
    Seat& seat = seats_.at(seats_taken_++);
    seat.offsets = press_offsets(*rules_, seat.input, rules_->valid(grant.held) ? grant.held : rules_->idle_input());
    seat.views = {};
  }
  drawn_.reset();
  stamped_.clear();
  acknowledged_ = {};
}

std::size_t InputBuffer::size() const {
  std::size_t count = stamped_.size();
  for (const Seat& seat : seats_) count += seat.queue.size();
  return count;
}

void InputBuffer::note_view(double tick) {
  if (rewinds_) drawn_ = std::llround(tick * view_steps_per_tick);
}

void InputBuffer::hold(Seat& seat, Given given) {
  if (given.drawn) seat.views.note_input(*given.drawn, change_between(*rules_, seat.input, given.input));
  seat.input = std::move(given.input);
}

void InputBuffer::set(Packed input, std::size_t seat) {
  check_input(input, seat);
  hold(seats_.at(seat), {std::move(input), drawn_});
  seats_.at(seat).takes_queued = false;
}

void InputBuffer::queue(Packed input, std::size_t seat) {
  check_input(input, seat);
  if (queued(seat) == most_queued) throw std::length_error{"1024 inputs are queued already"};
  seats_.at(seat).queue.push_back({std::move(input), drawn_});
  seats_.at(seat).takes_queued = true;
}

std::int64_t InputBuffer::most_stampable() const {
  std::size_t most = most_queued;
  for (const Seat& seat : std::span{seats_}.first(seats_taken_)) {
    if (seat.takes_queued) most = std::min(most, seat.queue.size());
  }
  return static_cast<std::int64_t>(most);
}

void InputBuffer::stamp(Tick tick) {
  stamped_.push_back({tick});
  for (std::size_t index = 0; index < seats_taken_; ++index) {
    Seat& seat = seats_.at(index);
    if (!seat.queue.empty()) {
      hold(seat, std::move(seat.queue.front()));
      seat.queue.pop_front();
    }
    stamped_.back().inputs.at(index) = outgoing(seat);
    if (rewinds_) stamped_.back().views.at(index) = seat.views.stamp(tick, acknowledged_);
  }
}

std::optional<Tick> InputBuffer::newest_stamp() const {
  return stamped_.empty() ? std::nullopt : std::optional{stamped_.back().tick};
}

bool InputBuffer::has_fresh_input() const {
  for (std::size_t index = 0; index < seats_taken_ && !stamped_.empty(); ++index) {
    if (outgoing(seats_.at(index)) != stamped_.back().inputs.at(index)) return true;
  }
  return false;
}

std::optional<Packed> InputBuffer::input_for(Tick tick, std::size_t seat) const {
  const auto stamped = std::ranges::lower_bound(stamped_, tick, {}, &Stamped::tick);
  if (stamped == stamped_.end()) return outgoing(seats_.at(seat));
  return stamped->tick == tick ? std::optional{stamped->inputs.at(seat)} : std::nullopt;
}

std::optional<std::int64_t> InputBuffer::lag_for(Tick tick, std::size_t seat) const {
  if (!rewinds_ || stamped_.empty()) return std::nullopt;
  const auto stamped = std::ranges::lower_bound(stamped_, tick, {}, &Stamped::tick);
  return (stamped == stamped_.end() ? stamped_.back() : *stamped).views.at(seat).lag;
}

void InputBuffer::write(Tick oldest, std::size_t most_ticks, ClientPacket& packet) const {
  packet.inputs.clear();
  packet.views.clear();
  if (stamped_.empty() || stamped_.back().tick <= acknowledged_) return;

  // The newest goes even if it is late: the server would rather have it than repeat an older one.
  auto first = stamped_.end() - 1;
  for (std::size_t ticks = 1; first != stamped_.begin() && ticks < most_ticks; ++ticks, --first) {
    const Tick before = std::prev(first)->tick;
    if (before != first->tick - 1 || before <= acknowledged_ || before < oldest) break;
  }
  packet.first_input = first->tick;
  for (; first != stamped_.end(); ++first) {
    for (const Packed& input : std::span{first->inputs}.first(seats_taken_)) packet.inputs.push_back(input);
    if (!rewinds_) continue;
    for (const ViewStamper::Stamp& view : std::span{first->views}.first(seats_taken_))
      packet.views.push_back(view.claim);
  }
}

void InputBuffer::forget_through(Tick tick) {
  while (stamped_.size() > 1 && stamped_.front().tick <= tick) stamped_.pop_front();
}

}  // namespace netcore::detail
