#include "client/feed_receiver.hpp"

namespace netcore::detail {

FeedReceiver::FeedReceiver(Feed feed, const LocalSeats& seats, FeedStats& stats)
    : feed_{feed}, stats_{&stats}, worlds_{feed, seats, stats} {
  stats.phase = FeedPhase::off;
  stats.confirmed = stats.predicted = {};
}

void FeedReceiver::start(Epoch epoch, Time asked_at) {
  epoch_ = epoch;
  started_at_ = asked_at;
  set_phase(FeedPhase::starting);
  stats_->progress = 0;
  stats_->start_bytes = 0;
}

void FeedReceiver::count_bytes(std::size_t bytes) {
  stats_->bytes_received += bytes;
  if (is_on() && !is_live()) stats_->start_bytes += bytes;
}

void FeedReceiver::confirm(const Simulation& world) {
  worlds_.confirm(world);
  stats_->confirmed = confirmed_tick_ = world.tick();
}

void FeedReceiver::go_live(Time now) {
  set_phase(FeedPhase::live);
  stats_->progress = 1;
  stats_->start_time = now - started_at_;
}

}  // namespace netcore::detail
