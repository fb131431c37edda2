#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "client/event_filter.hpp"
#include "client/extrapolator.hpp"
#include "client/local_seats.hpp"
#include "netcore/client_stats.hpp"

namespace netcore::detail {

// One feed's worlds in the order of their ticks: the last few confirmed ones, and then the predicted ones.
//
// When the confirmed world moves, the predicted ones are thrown away and stepped again. That is rollback in frame
// sync and reconciliation in state sync; the feeds differ only in how other players are guessed.
class PredictionBuffer {
 public:
  PredictionBuffer(Feed feed, const LocalSeats& seats, FeedStats& stats)
      : feed_{feed}, seats_{&seats}, stats_{&stats}, others_{seats}, events_{feed, seats} {}

  void confirm(const Simulation& world);
  // Steps up to `target`. If `ledger` is given, it gets the events of what is drawn in the present.
  void predict(Tick target, EventLedger* ledger, bool draws_all_ahead);
  // Only prediction judges hits here, and their history costs more than all the rest of a small world.
  void keep_hit_history(bool keep) { keeps_hit_history_ = keep; }
  void clear() { truncate(confirmed_ = 0); }
  // Keeps what is needed to draw this tick.
  void forget_before(Tick tick);

  // All are null while there is no world.
  [[nodiscard]] const Simulation* confirmed() const {
    return confirmed_ == 0 ? nullptr : worlds_[confirmed_ - 1].get();
  }
  [[nodiscard]] const Simulation* newest() const { return worlds_.empty() ? nullptr : worlds_.back().get(); }
  [[nodiscard]] const Simulation* oldest() const { return worlds_.empty() ? nullptr : worlds_.front().get(); }
  // The newest world, one tick on with what the player holds now. Valid until the next call that is not const.
  const Simulation& preview();

  // The worlds on either side of a moment, or the nearest one twice.
  struct Span {
    const Simulation* from = nullptr;
    const Simulation* to = nullptr;
    double fraction = 0;
  };
  [[nodiscard]] Span around(double tick) const;

  [[nodiscard]] std::size_t size() const { return worlds_.size(); }

 private:
  void measure_correction(const Simulation& truth);
  void step(const Simulation& before, Simulation& world);
  void study_others();
  Simulation& push_copy(const Simulation& world);
  void truncate(std::size_t size);

  Feed feed_;
  const LocalSeats* seats_;
  FeedStats* stats_;
  std::deque<std::unique_ptr<Simulation>> worlds_;
  std::size_t confirmed_ = 0;  // how many of them are
  bool keeps_hit_history_ = true;
  std::vector<std::unique_ptr<Simulation>> spares_;
  std::unique_ptr<Simulation> preview_;
  Extrapolator others_;  // idle in the frame feed
  EventFilter events_;

  FrameData frame_;
  std::vector<EntityId> parts_;
};

}  // namespace netcore::detail
