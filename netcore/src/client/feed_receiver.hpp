#pragma once

#include "client/prediction_buffer.hpp"
#include "wire/live.hpp"

namespace netcore::detail {

// What the client's two feeds have in common: a start from a base, and then a confirmed world that moves.
class FeedReceiver {
 public:
  FeedReceiver(Feed feed, const LocalSeats& seats, FeedStats& stats);

  [[nodiscard]] Feed feed() const { return feed_; }
  [[nodiscard]] bool is_on() const { return phase_ != FeedPhase::off; }
  [[nodiscard]] bool is_catching_up() const { return phase_ == FeedPhase::catching_up; }
  [[nodiscard]] bool is_live() const { return phase_ == FeedPhase::live; }
  [[nodiscard]] Tick confirmed_tick() const { return confirmed_tick_; }
  // The ticks whose events it has confirmed, or has let pass while it caught up.
  [[nodiscard]] Tick events_from() const { return events_from_; }
  [[nodiscard]] Tick events_through() const { return events_through_; }
  [[nodiscard]] PredictionBuffer& worlds() { return worlds_; }
  [[nodiscard]] const PredictionBuffer& worlds() const { return worlds_; }

  // The server has been asked for a base. The old worlds stay until it comes.
  void start(Epoch epoch, Time asked_at);
  void stop() { set_phase(FeedPhase::off); }

 protected:
  [[nodiscard]] bool expects(Epoch epoch) const { return is_on() && epoch == epoch_; }
  [[nodiscard]] bool has_base() const { return is_catching_up() || is_live(); }
  [[nodiscard]] bool takes_live(Epoch epoch) const { return has_base() && same_epoch(epoch, epoch_); }
  [[nodiscard]] Epoch epoch() const { return epoch_; }
  [[nodiscard]] FeedStats& stats() const { return *stats_; }

  void set_phase(FeedPhase phase) { stats_->phase = phase_ = phase; }
  void count_bytes(std::size_t bytes);
  void confirm(const Simulation& world);
  void go_live(Time now);
  void skip_events_through(Tick tick) { events_from_ = events_through_ = tick; }
  void pass_events_through(Tick tick) { events_through_ = std::max(events_through_, tick); }

 private:
  Feed feed_;
  FeedStats* stats_;
  PredictionBuffer worlds_;
  FeedPhase phase_ = FeedPhase::off;
  Epoch epoch_ = 0;
  Time started_at_;
  Tick confirmed_tick_;
  Tick events_from_;
  Tick events_through_;
};

}  // namespace netcore::detail
