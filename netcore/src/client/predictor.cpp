#include "client/predictor.hpp"

#include <algorithm>

namespace netcore::detail {
namespace {

constexpr Duration longest_prediction = std::chrono::milliseconds{500};
// The interpolator compares each picture with the one before, which may be this much older.
constexpr Duration between_pictures = std::chrono::milliseconds{50};
constexpr std::int64_t fewest_ticks_between_pictures = 4;

}  // namespace

void Predictor::reconcile(Tick server_tick) {
  const FeedReceiver& main = feeds_->main();
  Tick confirmed = server_tick;
  Tick events = main.events_through();
  for (const FeedReceiver* feed : feeds_->both()) {
    if (!feed->is_live()) continue;
    confirmed = std::min(confirmed, feed->confirmed_tick());
    events = std::min(events, feed->events_through());
  }
  seats_->inputs().forget_through(std::max(confirmed, server_tick - max_input_lead / room_->tick_period()));
  events_->settle_through(main.events_through());
  events_->forget_through(events);
  if (main.is_live()) seats_->settle_commands(*main.worlds().confirmed());
}

void Predictor::predict(const Tuning& tuning, Tick server_tick, Tick view_tick) {
  const bool draws_all_ahead = tuning.predict && tuning.predict_others && !seats_->players().empty();
  events_->show_through(draws_all_ahead ? server_tick : view_tick);
  const Tick last_drawn = view_tick - std::max(fewest_ticks_between_pictures, between_pictures / room_->tick_period());
  for (FeedReceiver* feed : feeds_->both()) {
    PredictionBuffer& worlds = feed->worlds();
    worlds.keep_hit_history(tuning.predict);
    if (!feed->is_on() || !worlds.confirmed()) continue;
    const bool fires_events = feed == &feeds_->main() && feed->is_live() && seats_->inputs().newest_stamp();
    worlds.predict(target_of(*feed, tuning, server_tick, view_tick), fires_events ? events_ : nullptr, draws_all_ahead);
    worlds.forget_before(tuning.interpolate ? last_drawn : worlds.confirmed()->tick());
  }
}

Tick Predictor::target_of(const FeedReceiver& feed, const Tuning& tuning, Tick server_tick, Tick view_tick) const {
  const Simulation& confirmed = *feed.worlds().confirmed();
  const bool replaying = feed.is_catching_up() && server_tick - confirmed.tick() > room_->tick_rate;
  if (!tuning.predict || replaying || confirmed.core().finished) return confirmed.tick();
  // With no inputs of its own, a client predicts only as far as the view must extrapolate.
  const std::optional<Tick> stamp = seats_->inputs().newest_stamp();
  return std::min(stamp ? *stamp - tuning.input_delay : view_tick + 1,
                  confirmed.tick() + longest_prediction / room_->tick_period());
}

}  // namespace netcore::detail
