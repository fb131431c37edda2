#include "client/interpolator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "client/predicted_entities.hpp"
#include "world/copy_into.hpp"
#include "world/orphans.hpp"

namespace netcore::detail {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr Seconds fade_time{0.1};
constexpr Seconds longest_extrapolation{0.2};
// After a longer pause, a jump from the last picture is not noticed.
constexpr Seconds longest_pause{0.5};
constexpr double unseen_offset = 1.0 / 4096;
// The share of the next tick's speed change that is shown early. At 1, an entity that stops jerks.
constexpr double early_share = 0.5;
// How fast an entity's clock runs on its way to the present, and on its way to the past.
constexpr double hurried_rate = 2.5;
constexpr double slowed_rate = 0.5;

}  // namespace

void Interpolator::take_over(const Interpolator& other) {
  // Two views that are drawn in turn each keep to their own.
  if (moment_.now >= other.last_.now) return;
  drawn_ = other.drawn_;
  moment_ = other.moment_;
}

const Simulation& Interpolator::draw(PredictionBuffer& worlds, const Moment& moment) {
  last_ = std::exchange(moment_, moment);
  worlds_ = &worlds;
  const Seconds passed = moment.now - last_.now;
  if (passed > longest_pause || !moment.tuning.interpolate) drawn_.clear();
  ticks_passed_ = passed.count() * worlds.confirmed()->core().tick_rate;
  fading_ = std::exp(-passed / fade_time);
  owned_.clear();
  set_layers();

  const Simulation& future = *present_.now.to;
  const Simulation& history = *past_.now.from;
  copy_into(shown_, future);
  sampler_.begin(worlds, *shown_);
  bool mixes_times = false;
  future.list_parts(parts_);
  for (const EntityId id : parts_) {
    if (!is_entity(id)) continue;
    if (!draw_entity(id, belongs_in_present(future, id))) shown_->erase_part(id);
    mixes_times |= !history.has_part(id);
  }
  history.list_parts(parts_);
  for (const EntityId id : parts_) {
    if (!is_entity(id) || future.has_part(id)) continue;
    if (!draw_departing(id)) shown_->erase_part(id);
    mixes_times = true;
  }
  if (mixes_times) erase_orphans(*shown_);
  std::erase_if(drawn_, [&](const auto& drawn) { return drawn.second.drawn_at != moment.now; });
  return *shown_;
}

void Interpolator::set_layers() {
  const Simulation& confirmed = *worlds_->confirmed();
  const double furthest =
      static_cast<double>(confirmed.tick().value) + longest_extrapolation.count() * confirmed.core().tick_rate;
  past_ = layer_of_clock(moment_.others, last_.others, furthest);
  present_ = moment_.predicted ? layer_of_clock(moment_.mine, last_.mine, HUGE_VAL) : past_;
  // A new level shows all at once. What is drawn in the past holds still at its start until that time has come.
  if (const Tick cut = present_.now.to->core().cut_at; cut > past_.now.from->tick()) {
    past_ = layer_at(static_cast<double>(cut.value), static_cast<double>(cut.value));
    for (auto& [id, drawn] : drawn_) drawn.lead = 0;
  }
  anticipates_ = moment_.predicted && moment_.tuning.input_delay == 0 && present_.now.from != present_.now.to &&
                 seats_->inputs().has_fresh_input();
}

Interpolator::Layer Interpolator::layer_at(double tick, double last_tick) const {
  return {tick, last_tick, worlds_->around(tick), worlds_->around(last_tick)};
}

Interpolator::Layer Interpolator::layer_of_clock(double tick, double last_tick, double furthest) const {
  // Where the clock has jumped, or was set to another delay, the jump is a correction like any other.
  if (std::abs(tick - last_tick - ticks_passed_) > ticks_passed_ / 10) last_tick = tick - ticks_passed_;
  return layer_at(std::min(tick, furthest), std::min(last_tick, furthest));
}

bool Interpolator::belongs_in_present(const Simulation& world, EntityId id) const {
  return moment_.predicted && (moment_.tuning.predict_others || is_predicted(world, *seats_, id));
}

// For an entity that the past has, and the present no longer.
bool Interpolator::draw_departing(EntityId id) {
  Drawn& drawn = drawn_[id];
  drawn.gone = drawn.gone || drawn.in_present || belongs_in_present(*past_.now.from, id) || is_taken_by_me(id);
  drawn.drawn_at = moment_.now;
  return !drawn.gone && draw_entity(id, false);
}

// A gem must neither outlast the touch that takes it, nor go before it. So what belongs to nobody goes in step with the
// nearest of the players' entities.
bool Interpolator::is_taken_by_me(EntityId id) {
  const Presence prize = past_.now.from->presence(id);
  if (!moment_.predicted || prize.owner != PlayerId{}) return false;
  if (owned_.empty()) {
    const Simulation& future = *present_.now.to;
    std::vector<EntityId> parts;
    future.list_parts(parts);
    for (const EntityId part : parts) {
      if (const Presence taker = future.presence(part); is_entity(part) && *taker.owner) owned_.push_back(taker);
    }
  }
  const auto nearest = std::ranges::min_element(owned_, {}, [&](const Presence& taker) {
    return std::pair{std::hypot(taker.x - prize.x, taker.y - prize.y, taker.z - prize.z),
                     !seats_->is_mine(taker.owner)};
  });
  return nearest == owned_.end() || seats_->is_mine(nearest->owner);
}

// False if it does not exist at its time.
bool Interpolator::draw_entity(EntityId id, bool in_present) {
  const auto [place, is_new] = drawn_.try_emplace(id);
  Drawn& drawn = place->second;
  if (is_new || drawn.gone) drawn = {.in_present = in_present};
  const Layer layer = ease(drawn, in_present);
  if (!in_present && !layer.now.from->has_part(id)) return false;

  const bool has_last_moment = layer.last_tick >= static_cast<double>(worlds_->oldest()->tick().value);
  if (has_last_moment && !drawn.offsets.empty() && sampler_.sample(id, layer.before, drawn.pace, pose_) &&
      pose_.continues(drawn.pose)) {
    sampler_.add_correction(id, pose_, drawn.pose, drawn.pace, drawn.offsets);
  }
  if (!sampler_.sample(id, layer.now, drawn.pace, pose_)) return false;
  if (!pose_.continues(drawn.pose)) drawn.offsets.assign(pose_.size(), 0);
  drawn.pose = pose_;
  drawn.drawn_at = moment_.now;

  // While it is held still, a fading offset would move it backward.
  const double fading = sampler_.awaits_jump() ? 1 : fading_;
  for (double& offset : drawn.offsets) offset = std::abs(offset) > unseen_offset ? offset * fading : 0;
  // A new input takes effect on the next tick. Meanwhile the entity starts on the speed change that it will bring, so
  // that a key is answered in the very next picture.
  if (anticipates_ && in_present && drawn.lead == 0) {
    sampler_.add_acceleration(id, layer.now, std::min(ticks_passed_, 1.0) * early_share, drawn.pace, drawn.offsets);
  }
  sampler_.draw(id, pose_, drawn.offsets);
  return true;
}

// Moves the entity's own clock toward its layer's, and returns where it is.
Interpolator::Layer Interpolator::ease(Drawn& drawn, bool in_present) const {
  const Layer& goal = in_present ? present_ : past_;
  if (std::exchange(drawn.in_present, in_present) != in_present) {
    drawn.lead += (in_present ? past_ : present_).last_tick - goal.last_tick;
  }
  if (drawn.lead == 0) return goal;
  const double last_lead = drawn.lead;
  drawn.lead += std::clamp(-drawn.lead, (slowed_rate - 1) * ticks_passed_, (hurried_rate - 1) * ticks_passed_);
  return layer_at(goal.tick + drawn.lead, goal.last_tick + last_lead);
}

}  // namespace netcore::detail
