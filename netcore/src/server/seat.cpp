#include "server/seat.hpp"

#include <algorithm>
#include <utility>

namespace netcore::detail {
namespace {

// Past this, a seat's further commands wait a tick, so that no frame grows without bound.
constexpr std::size_t command_bytes_per_tick = max_command_size;

}  // namespace

Seat::Seat(PlayerId player, std::string name, Bytes profile, std::uint32_t salt)
    : player_{player}, name_{std::move(name)}, salt_{salt}, joining_with_{std::move(profile)} {}

Seat::Seat(const Player& player, Packed held, const SeatLedger& ledger)
    : player_{player.id},
      name_{player.name},
      salt_{ledger.salt},
      shown_connected_{player.connected},
      held_{std::move(held)},
      neutral_{false},
      last_command_{ledger.last_command} {}

msg::SeatGrant Seat::take(LinkId holder, std::optional<Tick> awaited_from) {
  holder_ = holder;
  expected_ = false;
  // The client goes on counting presses from `held_`, so nothing from the old link may follow that.
  inputs_.clear();
  view_.reset();
  newest_stamp_ = Tick{-1};
  first_stamp_.reset();
  awaited_from_ = awaited_from;
  room_waits_ = awaited_from.has_value();
  inputs_due_ = inputs_late_ = 0;
  return {.player = player_, .held = held_, .last_command = last_command_};
}

void Seat::vacate(Time now) {
  holder_.reset();
  dropped_at_ = now;
  first_stamp_.reset();
  awaited_from_.reset();
  room_waits_ = false;
}

void Seat::expect(Time now) {
  expected_ = shown_connected_ && !leaving_;
  dropped_at_ = now;
}

void Seat::add_input(Tick stamp, std::optional<Packed> input, std::optional<ViewTime> view) {
  newest_stamp_ = stamp;
  if (!first_stamp_) first_stamp_ = stamp;
  inputs_.push_back({stamp, std::move(input), view});
}

bool Seat::add_command(std::uint32_t number, Tick stamp, Bytes payload) {
  if (number <= last_command_) return true;
  if (number != last_command_ + 1 || commands_.size() == command_window) return false;
  last_command_ = number;
  commands_.push_back({stamp, std::move(payload)});
  return true;
}

void Seat::seal(const RoomSimulation& simulation, FrameData& frame) {
  const Tick tick = simulation.tick() + 1;
  if (auto profile = std::exchange(joining_with_, std::nullopt)) {
    frame.joins.push_back({player_, name_, std::move(*profile), salt_});
  } else {
    seal_commands(tick, simulation, frame);
  }
  seal_lag(tick, frame);
  seal_input(tick, simulation.info().tick_rate, frame);

  if (leaving_) {
    frame.leaves.push_back(player_);
  } else if (shown_connected_ != (holder_ || expected_)) {
    shown_connected_ = !shown_connected_;
    frame.connections.push_back({player_, shown_connected_});
  }
}

// The lag is counted from this tick, and not from the stamp: an input that came late still means the same moment.
void Seat::seal_lag(Tick tick, FrameData& frame) {
  const std::optional<ViewTime> sealed = view_;
  for (const Stamped& input : inputs_) {
    if (input.stamp > tick) break;
    if (input.view) view_ = input.view;
  }
  if (view_ != sealed) frame.lags.push_back({player_, bounded_lag(view_time_of(tick) - *view_, longest_lag_)});
}

void Seat::seal_input(Tick tick, int tick_rate, FrameData& frame) {
  const auto due_end = std::ranges::upper_bound(inputs_, tick, {}, &Stamped::stamp);
  const bool on_time = due_end != inputs_.begin() && std::prev(due_end)->stamp == tick;
  if (first_stamp_ && tick >= *first_stamp_) {
    ++inputs_due_;
    if (!on_time) ++inputs_late_;
  }
  if (on_time && room_waits_) awaited_from_ = tick;

  const auto newest = std::find_if(std::reverse_iterator{due_end}, inputs_.rend(),
                                   [](const Stamped& due) { return due.input.has_value(); });
  if (newest != inputs_.rend()) {
    ticks_starved_ = 0;
    if (std::exchange(neutral_, false) || *newest->input != held_) {
      held_ = std::move(*newest->input);
      frame.inputs.push_back({player_, held_});
    }
  } else if (!neutral_ && ++ticks_starved_ * 4 >= tick_rate) {
    neutral_ = true;
    frame.silences.push_back(player_);
  }
  inputs_.erase(inputs_.begin(), due_end);
}

void Seat::seal_commands(Tick tick, const RoomSimulation& simulation, FrameData& frame) {
  auto next = commands_.begin();
  for (std::size_t bytes = 0; next != commands_.end(); ++next) {
    if (!leaving_ && (next->stamp > tick || bytes >= command_bytes_per_tick)) break;
    bytes += next->payload.size();
    const bool allowed = !(muted && simulation.is_chat(next->payload)) && simulation.allows(player_, next->payload);
    frame.commands.push_back({player_, allowed ? std::optional{std::move(next->payload)} : std::nullopt});
  }
  commands_.erase(commands_.begin(), next);
}

}  // namespace netcore::detail
