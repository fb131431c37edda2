#pragma once

#include <optional>

#include "server/seat_table.hpp"

namespace netcore::detail {

// When a room's next tick is due, and whether it waits for a late input.
class TickScheduler {
 public:
  // Ticks fall at `phase` within each period.
  TickScheduler(Duration period, Duration phase) : period_{period}, due_{Time{} + phase} {}

  // Call at the start of each update. True the first time: a program may open a room before it tells the time.
  bool begin_update(Time now);
  // For a room that arrives: its ticks keep their times, as far as they can be caught up.
  void go_on_from(Time last_tick_at) {
    due_ = last_tick_at + period_;
    next_update_ = Time{};
  }
  // Whether `next` is to be sealed now. It waits up to `input_wait` for the seats that have no input for it.
  bool is_due(Tick next, Time now, const SeatTable& seats, Duration input_wait);
  // Returns whether the tick began more than half a period late.
  bool finish_tick(Time now);
  // Call at the end of each update. True once a period while the room stands still, to keep its links alive.
  bool end_update(Time now);

  [[nodiscard]] Time next_update() const { return next_update_.value_or(Time{}); }
  [[nodiscard]] bool is_waiting() const { return waiting_since_.has_value(); }

 private:
  Duration period_;
  Time due_;
  std::optional<Time> next_update_;
  Time sent_at_;
  std::optional<Time> waiting_since_;
};

}  // namespace netcore::detail
