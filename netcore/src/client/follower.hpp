#pragma once

#include "client/timeline.hpp"
#include "client/view.hpp"
#include "wire/live.hpp"

namespace netcore::detail {

// What the client's two feeds have in common: a start from a base, and then a confirmed world that moves.
class Follower {
 public:
  Follower(Feed feed, ClientContext& context, const LocalSeats& seats);

  [[nodiscard]] Feed feed() const { return feed_; }
  [[nodiscard]] FeedPhase phase() const { return stats_->phase; }
  [[nodiscard]] bool is_live() const { return phase() == FeedPhase::live; }
  [[nodiscard]] FeedStats& stats() const { return *stats_; }
  // The ticks whose events it has confirmed, or has let pass while it caught up.
  [[nodiscard]] Tick events_from() const { return events_from_; }
  [[nodiscard]] Tick events_through() const { return events_through_; }

  // The server has been asked for a base. The old worlds stay until it comes.
  void start(Epoch epoch, Time asked_at);
  void stop() { stats_->phase = FeedPhase::off; }
  void count_bytes(std::size_t bytes);

  Timeline timeline;
  View view;

 protected:
  [[nodiscard]] bool expects(Epoch epoch) const { return phase() != FeedPhase::off && epoch == epoch_; }
  [[nodiscard]] bool has_base() const { return phase() == FeedPhase::catching_up || is_live(); }
  [[nodiscard]] bool takes_live(Epoch epoch) const { return has_base() && same_epoch(epoch, epoch_); }
  [[nodiscard]] Epoch epoch() const { return epoch_; }
  [[nodiscard]] ClientContext& context() const { return *context_; }

  void confirm(const Simulation& world);
  void go_live();
  void skip_events_through(Tick tick) { events_from_ = events_through_ = tick; }
  void pass_events_through(Tick tick) { events_through_ = std::max(events_through_, tick); }

 private:
  Feed feed_;
  ClientContext* context_;
  FeedStats* stats_;
  Epoch epoch_ = 0;
  Time started_at_;
  Tick events_from_;
  Tick events_through_;
};

}  // namespace netcore::detail
