#include "client/view.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace netcore::detail {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr Seconds fade_time{0.1};
constexpr Seconds longest_extrapolation{0.2};
// After a longer pause nobody remembers the last picture.
constexpr Seconds longest_pause{0.5};
constexpr double unseen_offset = 1.0 / 4096;
// All of a change of pace would make a stop look like a stumble.
constexpr double lean = 0.5;

bool jumps(EntityId id, const Simulation& from, const Simulation& to) {
  const Presence before = from.presence(id);
  const Presence after = to.presence(id);
  return std::hypot(after.x - before.x, after.y - before.y) > to.snap_distance();
}

bool is_in_all(EntityId id, std::initializer_list<const Simulation*> worlds) {
  return std::ranges::all_of(worlds, [id](const Simulation* world) { return world->has_part(id); });
}

}  // namespace

void View::take_over(const View& other) {
  // Two views that are drawn in turn each keep to their own.
  if (moment_.now >= other.last_.now) return;
  traces_ = other.traces_;
  moment_ = other.moment_;
}

const Simulation& View::draw(Timeline& timeline, const Moment& moment) {
  last_ = std::exchange(moment_, moment);
  const Simulation& confirmed = *timeline.confirmed();
  const Seconds passed = moment.now - last_.now;
  if (passed > longest_pause || !moment.tuning.interpolate) traces_.clear();
  ticks_passed_ = passed.count() * confirmed.core().tick_rate;
  fading_ = std::exp(-passed / fade_time);

  const double furthest =
      static_cast<double>(confirmed.tick().value) + longest_extrapolation.count() * confirmed.core().tick_rate;
  const Layer past = layer(timeline, moment.others, last_.others, furthest);
  Layer present = moment.predicted ? layer(timeline, moment.mine, last_.mine, HUGE_VAL) : past;
  const bool shows_newest_input =
      moment.predicted && moment.tuning.input_delay == 0 && present.now.from != present.now.to;
  if (shows_newest_input && seats_->has_fresh_input()) present.preview = &timeline.preview();

  const Simulation& future = *present.now.to;
  if (!shown_) shown_ = future.clone();
  shown_->assign(future);
  future.list_parts(parts_);
  const auto is_predicted = [&](const Simulation& world, EntityId id) {
    return moment.predicted && (moment.tuning.predict_others || seats_->is_mine(world.presence(id).owner));
  };
  for (const EntityId id : parts_) {
    if (!is_entity(id)) continue;
    if (is_predicted(future, id)) {
      draw_entity(id, present);
    } else if (!past.now.from->has_part(id)) {
      shown_->erase_part(id);
    }
  }

  const Simulation& history = *past.now.from;
  history.list_parts(parts_);
  for (const EntityId id : parts_) {
    if (!is_entity(id) || is_predicted(future.has_part(id) ? future : history, id)) continue;
    // What belongs to nobody goes as soon as it is predicted to: a gem must not outlast the touch that takes it.
    const bool is_taken = moment.predicted && !future.has_part(id) && history.presence(id).owner == PlayerId{};
    if (!is_taken) draw_entity(id, past);
  }
  std::erase_if(traces_, [&](const auto& trace) { return trace.second.drawn_at != moment.now; });
  return *shown_;
}

View::Layer View::layer(const Timeline& timeline, double tick, double last_tick, double furthest) const {
  // Where the clock has jumped, or was set to another delay, the jump is a correction like any other.
  if (std::abs(tick - last_tick - ticks_passed_) > ticks_passed_ / 10) last_tick = tick - ticks_passed_;
  return {timeline.around(std::min(tick, furthest)), timeline.around(std::min(last_tick, furthest))};
}

void View::draw_entity(EntityId id, const Layer& layer) {
  Trace& trace = traces_[id];
  absorb_correction(id, layer, trace);
  sample(id, layer.now, pose_);
  if (!pose_.matches(trace.pose)) trace.offsets.assign(pose_.numbers.size(), 0);
  trace.pose = pose_;
  trace.drawn_at = moment_.now;

  for (double& offset : trace.offsets) offset = std::abs(offset) > unseen_offset ? offset * fading_ : 0;
  if (layer.preview) lean_into_input(id, layer, trace);
  for (std::size_t number = 0; number < trace.offsets.size(); ++number) pose_.numbers[number] += trace.offsets[number];
  pose_.write(*shown_, id);
}

bool View::sample(EntityId id, const Timeline::Span& span, Pose& pose) {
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
    for (std::size_t number = 0; pose.matches(other_) && number < pose.numbers.size(); ++number) {
      pose.numbers[number] = std::lerp(other_.numbers[number], pose.numbers[number], span.fraction);
    }
  }
  return true;
}

void View::absorb_correction(EntityId id, const Layer& layer, Trace& trace) {
  if (trace.offsets.empty() || !sample(id, layer.before, pose_) || !pose_.matches(trace.pose)) return;
  bool snaps = false;
  for (std::size_t number = 0; number < trace.offsets.size(); ++number) {
    trace.offsets[number] += trace.pose.numbers[number] - pose_.numbers[number];
    snaps |= !std::isfinite(trace.offsets[number]) || std::abs(trace.offsets[number]) > shown_->snap_distance();
  }
  if (snaps) std::ranges::fill(trace.offsets, 0);
}

// A new input takes effect on the next tick. Meanwhile the entity starts on the change of pace that it will bring, so
// that a key is answered in the very next picture.
void View::lean_into_input(EntityId id, const Layer& layer, Trace& trace) {
  const Simulation& next = *layer.preview;
  if (!is_in_all(id, {layer.now.from, layer.now.to, &next})) return;
  if (jumps(id, *layer.now.from, *layer.now.to) || jumps(id, *layer.now.to, next)) return;
  other_.read(*layer.now.from, id);
  third_.read(*layer.now.to, id);
  if (!other_.matches(pose_) || !third_.matches(pose_)) return;
  for (std::size_t number = 0; number < trace.offsets.size(); ++number)
    other_.numbers[number] -= 2 * third_.numbers[number];
  third_.read(next, id);
  for (std::size_t number = 0; third_.matches(pose_) && number < trace.offsets.size(); ++number) {
    const double change_of_pace = third_.numbers[number] + other_.numbers[number];
    trace.offsets[number] += change_of_pace * std::min(ticks_passed_, 1.0) * lean;
  }
}

}  // namespace netcore::detail
