#include "client/follower.hpp"

namespace netcore::detail {
namespace {

FeedStats& stats_of(ClientContext& context, Feed feed) {
  return feed == Feed::frame ? context.stats.frame : context.stats.state;
}

}  // namespace

Follower::Follower(Feed feed, ClientContext& context, const LocalSeats& seats)
    : timeline{feed, seats, stats_of(context, feed)},
      view{seats},
      feed_{feed},
      context_{&context},
      stats_{&stats_of(context, feed)} {
  stats_->phase = FeedPhase::off;
  stats_->confirmed = stats_->predicted = {};
}

void Follower::start(Epoch epoch, Time asked_at) {
  epoch_ = epoch;
  started_at_ = asked_at;
  stats_->phase = FeedPhase::starting;
  stats_->progress = 0;
  stats_->start_bytes = 0;
}

void Follower::count_bytes(std::size_t bytes) {
  stats_->bytes_received += bytes;
  if (!is_live() && phase() != FeedPhase::off) stats_->start_bytes += bytes;
}

void Follower::confirm(const Simulation& world) {
  timeline.confirm(world);
  stats_->confirmed = world.tick();
}

void Follower::go_live() {
  stats_->phase = FeedPhase::live;
  stats_->progress = 1;
  stats_->start_time = context_->now - started_at_;
}

}  // namespace netcore::detail
