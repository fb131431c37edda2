#include "client/feed_switcher.hpp"

namespace netcore::detail {
namespace {

// However fast the game switches modes, its requests stay under the server's limit.
constexpr Duration between_starts = std::chrono::milliseconds{100};

// No event may fall between the two, and the new feed must reach back to the moment that is being drawn.
bool can_take_over(const FeedReceiver& next, const FeedReceiver& old, Tick view_tick) {
  if (!next.is_live()) return false;
  if (!old.is_live()) return true;
  return old.events_through() >= next.events_from() && next.events_from() <= view_tick &&
         next.confirmed_tick() >= old.confirmed_tick();
}

}  // namespace

FeedReceiver& FeedSwitcher::receiver(Feed feed) const {
  return feed == Feed::frame ? static_cast<FeedReceiver&>(*frames_) : *state_;
}

void FeedSwitcher::resume(std::span<const msg::StartFeed> requests, Mode allowed, Time asked_at) {
  for (FeedReceiver* feed : both()) feed->stop();
  for (const msg::StartFeed& request : requests) {
    if (includes(allowed, request.feed)) receiver(request.feed).start(request.epoch, asked_at);
  }
  if (!main().is_on()) main_ = other_than(main_);
  allow(allowed);
}

void FeedSwitcher::allow(Mode modes) {
  allowed_ = modes;
  if (modes == Mode::both) return;
  main_ = modes == Mode::frame ? Feed::frame : Feed::state;
  if (FeedReceiver& other = receiver(other_than(main_)); other.is_on()) stop(other);
}

void FeedSwitcher::describe_need(msg::StartFeed& request) const {
  request.run = run_;
  if (request.feed == Feed::frame) frames_->describe_need(request);
}

void FeedSwitcher::update(Tick view_tick, Time now) {
  if (frames_->is_live() && choice_->base == Base::history) choice_->base = Base::cheapest;
  if (frames_->desyncs().keeps_diverging() && includes(allowed_, Feed::state)) {
    frames_->desyncs().forget_repairs();
    choice_->mode = Mode::state;
    notices_->post(notice::ModeChanged{Mode::state, "this machine's world keeps differing from the server's"});
  }
  if (frames_->needs_repair()) start(*frames_, now);
  if (state_->needs_repair() && now >= next_start_) start(*state_, now);

  for (FeedReceiver* feed : both()) {
    const Feed other = other_than(feed->feed());
    const bool wanted = includes(choice_->mode, feed->feed());
    if (wanted && !feed->is_on() && now >= next_start_) start(*feed, now);
    const bool stays_main = wanted && feed->is_live();
    if (feed->feed() == main_ && !stays_main && can_take_over(receiver(other), *feed, view_tick)) main_ = other;
    if (!wanted && feed->is_on() && feed->feed() != main_) stop(*feed);
    if (!feed->is_on()) feed->worlds().clear();
  }
}

void FeedSwitcher::start(FeedReceiver& feed, Time now) {
  msg::StartFeed request = choice_->request(feed.feed());
  describe_need(request);
  connection_->send(request);
  feed.start(request.epoch, now);
  next_start_ = now + between_starts;
}

void FeedSwitcher::stop(FeedReceiver& feed) {
  connection_->send(msg::StopFeed{feed.feed()});
  feed.stop();
}

}  // namespace netcore::detail
