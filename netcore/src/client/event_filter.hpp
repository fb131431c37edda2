#pragma once

#include <memory>

#include "client/event_ledger.hpp"
#include "client/local_seats.hpp"

namespace netcore::detail {

// Chooses the events of a predicted tick that fire at once: those of what is drawn in the present. The others are left
// until they are confirmed, which is before the view shows them.
class EventFilter {
 public:
  EventFilter(Feed feed, const LocalSeats& seats) : feed_{feed}, seats_{&seats} {}

  // `frame` took `before` to `world`.
  void note_predicted(const Simulation& before, const FrameData& frame, const Simulation& world, bool draws_all_ahead,
                      EventLedger& ledger);

 private:
  bool is_drawn_ahead(const EmittedEvent& event, const Simulation& before, const FrameData& frame,
                      const Simulation& world);
  void step_alone(const Simulation& before, const FrameData& frame);

  Feed feed_;
  const LocalSeats* seats_;
  std::unique_ptr<Simulation> alone_;  // the same tick, without the other players' inputs
  bool has_stepped_alone_ = false;
  FrameData frame_;
};

// Notes those of a world's events that are meant for these seats.
void note_confirmed_events(const Simulation& world, const LocalSeats& seats, EventLedger& ledger);

}  // namespace netcore::detail
