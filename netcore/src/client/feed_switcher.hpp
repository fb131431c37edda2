#pragma once

#include <array>
#include <span>

#include "client/frame_feed_receiver.hpp"
#include "client/state_feed_receiver.hpp"
#include "connection/server_connection.hpp"

namespace netcore::detail {

// The feeds that a client wants. It lasts from one room to the next.
struct FeedChoice {
  Mode mode = Mode::frame;  // never `automatic`
  Base base = Base::cheapest;
  Epoch last_epoch = 0;

  msg::StartFeed request(Feed feed) { return {feed, ++last_epoch, base}; }
};

// Starts and stops the two feeds, and says which of them the game is shown. A switch starts the new feed, waits until
// it has caught up, and only then drops the old one.
class FeedSwitcher {
 public:
  FeedSwitcher(FrameFeedReceiver& frames, StateFeedReceiver& state, FeedChoice& choice, ServerConnection& connection,
               Notices& notices, std::uint64_t run)
      : frames_{&frames}, state_{&state}, choice_{&choice}, connection_{&connection}, notices_{&notices}, run_{run} {}

  [[nodiscard]] FeedReceiver& main() const { return receiver(main_); }
  [[nodiscard]] FeedReceiver& receiver(Feed feed) const;
  [[nodiscard]] std::array<FeedReceiver*, 2> both() const { return {frames_, state_}; }

  // After a welcome. `requests` are those of the join, which was sent at `asked_at`.
  void resume(std::span<const msg::StartFeed> requests, Mode allowed, Time asked_at);
  // The server has stopped any other feed.
  void allow(Mode modes);
  // Adds to a request what the client still has.
  void describe_need(msg::StartFeed& request) const;
  // `view_tick` is the one that is being drawn.
  void update(Tick view_tick, Time now);

 private:
  void start(FeedReceiver& feed, Time now);
  void stop(FeedReceiver& feed);

  FrameFeedReceiver* frames_;
  StateFeedReceiver* state_;
  FeedChoice* choice_;
  ServerConnection* connection_;
  Notices* notices_;
  std::uint64_t run_;
  Mode allowed_ = Mode::both;
  Feed main_ = Feed::frame;
  Time next_start_;
};

constexpr Feed other_than(Feed feed) { return feed == Feed::frame ? Feed::state : Feed::frame; }

}  // namespace netcore::detail
