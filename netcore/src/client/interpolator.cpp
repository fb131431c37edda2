#include "client/interpolator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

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

bool jumps(EntityId id, const Simulation& from, const Simulation& to) {
  const Presence before = from.presence(id);
  const Presence after = to.presence(id);
  return std::hypot(after.x - before.x, after.y - before.y, after.z - before.z) > to.snap_distance();
}

bool is_in_all(EntityId id, std::initializer_list<const Simulation*> worlds) {
  return std::ranges::all_of(worlds, [id](const Simulation* world) { return world->has_part(id); });
}

}  // namespace

void Interpolator::take_over(const Interpolator& other) {
  // Two views that are drawn in turn each keep to their own.
  if (moment_.now >= other.last_.now) return;
  drawn_ = other.drawn_;
  moment_ = other.moment_;
}

const Simulation& Interpolator::draw(PredictionBuffer& worlds, const Moment& moment) {
  last_ = std::exchange(moment_, moment);
  const Simulation& confirmed = *worlds.confirmed();
  const Seconds passed = moment.now - last_.now;
  if (passed > longest_pause || !moment.tuning.interpolate) drawn_.clear();
  ticks_passed_ = passed.count() * confirmed.core().tick_rate;
  fading_ = std::exp(-passed / fade_time);

  const double furthest =
      static_cast<double>(confirmed.tick().value) + longest_extrapolation.count() * confirmed.core().tick_rate;
  Layer past = layer(worlds, moment.others, last_.others, furthest);
  Layer present = moment.predicted ? layer(worlds, moment.mine, last_.mine, HUGE_VAL) : past;
  // A new level shows all at once. What is drawn in the past holds still at its start until that time has come.
  if (const Tick cut = present.now.to->core().cut_at; cut > past.now.from->tick()) {
    past.now = past.before = worlds.around(static_cast<double>(cut.value));
  }
  const bool shows_newest_input =
      moment.predicted && moment.tuning.input_delay == 0 && present.now.from != present.now.to;
  if (shows_newest_input && seats_->inputs().has_fresh_input()) present.preview = &worlds.preview();

  const Simulation& future = *present.now.to;
  if (!shown_) shown_ = future.clone();
  shown_->assign(future);
  future.list_parts(parts_);
  bool mixes_times = false;
  const auto is_predicted = [&](const Simulation& world, EntityId id) {
    return moment.predicted && (moment.tuning.predict_others || seats_->is_mine(world.presence(id).owner));
  };
  for (const EntityId id : parts_) {
    if (!is_entity(id)) continue;
    if (is_predicted(future, id)) {
      draw_entity(id, present);
      mixes_times |= !past.now.from->has_part(id);
    } else if (!past.now.from->has_part(id)) {
      shown_->erase_part(id);
      mixes_times = true;
    }
  }

  const Simulation& history = *past.now.from;
  history.list_parts(parts_);
  for (const EntityId id : parts_) {
    if (!is_entity(id)) continue;
    const bool lasts = future.has_part(id);
    mixes_times |= !lasts;
    if (is_predicted(lasts ? future : history, id)) continue;
    // What belongs to nobody goes as soon as it is predicted to: a gem must not outlast the touch that takes it.
    const bool is_taken = moment.predicted && !lasts && history.presence(id).owner == PlayerId{};
    if (!is_taken) draw_entity(id, past);
  }
  if (mixes_times) erase_orphans(*shown_);
  std::erase_if(drawn_, [&](const auto& drawn) { return drawn.second.drawn_at != moment.now; });
  return *shown_;
}

Interpolator::Layer Interpolator::layer(const PredictionBuffer& worlds, double tick, double last_tick,
                                        double furthest) const {
  // Where the clock has jumped, or was set to another delay, the jump is a correction like any other.
  if (std::abs(tick - last_tick - ticks_passed_) > ticks_passed_ / 10) last_tick = tick - ticks_passed_;
  return {worlds.around(std::min(tick, furthest)), worlds.around(std::min(last_tick, furthest))};
}

void Interpolator::draw_entity(EntityId id, const Layer& layer) {
  Drawn& drawn = drawn_[id];
  absorb_correction(id, layer, drawn);
  sample(id, layer.now, pose_);
  if (!pose_.matches(drawn.pose)) drawn.offsets.assign(pose_.size(), 0);
  drawn.pose = pose_;
  drawn.drawn_at = moment_.now;

  for (double& offset : drawn.offsets) offset = std::abs(offset) > unseen_offset ? offset * fading_ : 0;
  if (layer.preview) anticipate_input(id, layer, drawn);
  pose_.move_by(drawn.offsets);
  pose_.write(*shown_, id);
}

bool Interpolator::sample(EntityId id, const PredictionBuffer::Span& span, Pose& pose) {
  const bool had = span.from->has_part(id);
  const bool has = span.to->has_part(id);
  if (!had && !has) return false;
  if (!had || !has || span.from == span.to || jumps(id, *span.from, *span.to)) {
    pose.read(had ? *span.from : *span.to, id);
  } else if (shown_->blend_part(id, *span.from, *span.to, static_cast<float>(span.fraction))) {
    pose.read(*shown_, id);
  } else {
    pose.read(*span.to, id);
    other_.read(*span.from, id);
    if (pose.matches(other_)) pose.blend_from(other_, span.fraction);
  }
  return true;
}

void Interpolator::absorb_correction(EntityId id, const Layer& layer, Drawn& drawn) {
  if (drawn.offsets.empty() || !sample(id, layer.before, pose_) || !pose_.matches(drawn.pose)) return;
  drawn.pose.add_way_from(pose_, 1, drawn.offsets);
  if (pose_.is_jump(drawn.offsets, shown_->snap_distance())) std::ranges::fill(drawn.offsets, 0);
}

// A new input takes effect on the next tick. Meanwhile the entity starts on the speed change that it will bring, so
// that a key is answered in the very next picture.
void Interpolator::anticipate_input(EntityId id, const Layer& layer, Drawn& drawn) {
  const Simulation& next = *layer.preview;
  if (!is_in_all(id, {layer.now.from, layer.now.to, &next})) return;
  if (jumps(id, *layer.now.from, *layer.now.to) || jumps(id, *layer.now.to, next)) return;
  other_.read(*layer.now.from, id);
  third_.read(*layer.now.to, id);
  fourth_.read(next, id);
  if (!other_.matches(pose_) || !third_.matches(pose_) || !fourth_.matches(pose_)) return;
  const double share = std::min(ticks_passed_, 1.0) * early_share;
  fourth_.add_way_from(third_, share, drawn.offsets);
  third_.add_way_from(other_, -share, drawn.offsets);
}

}  // namespace netcore::detail
