#pragma once

#include "client/feed_switcher.hpp"

namespace netcore::detail {

// Runs each feed's world ahead through this client's unconfirmed inputs, and retires what the server has confirmed.
class Predictor {
 public:
  Predictor(const RoomInfo& room, const FeedSwitcher& feeds, LocalSeats& seats, EventLedger& events)
      : room_{&room}, feeds_{&feeds}, seats_{&seats}, events_{&events} {}

  // Forgets confirmed inputs, reports commands that are done, and cancels events that were wrongly predicted.
  void reconcile(Tick server_tick);
  void predict(const Tuning& tuning, Tick server_tick, Tick view_tick);

 private:
  [[nodiscard]] Tick target_of(const FeedReceiver& feed, const Tuning& tuning, Tick server_tick, Tick view_tick) const;

  const RoomInfo* room_;
  const FeedSwitcher* feeds_;
  LocalSeats* seats_;
  EventLedger* events_;
};

}  // namespace netcore::detail
