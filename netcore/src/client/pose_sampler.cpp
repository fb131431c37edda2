#include "client/pose_sampler.hpp"

#include <algorithm>
#include <cmath>

namespace netcore::detail {
namespace {

// A change in one tick is a jump if it is worth more than this many at the field's pace...
constexpr double jump_ticks = 5;
// ...and this many times those of the ticks beside it. The pace is looked at again when it is passed by as much.
constexpr double steady_ratio = 2;
// A wrong guess goes the wrong way at worst, and a pace may be half of the true one.
constexpr double error_per_predicted_tick = 2 * steady_ratio;

bool moved_too_far(EntityId id, const Simulation& from, const Simulation& to) {
  if (!to.traits().snap_distance) return false;
  const Presence before = from.presence(id);
  const Presence after = to.presence(id);
  return std::hypot(after.x - before.x, after.y - before.y, after.z - before.z) > to.snap_distance();
}

bool has_in_both(const PredictionBuffer::Span& span, EntityId id) {
  return span.from != span.to && span.from->has_part(id) && span.to->has_part(id);
}

double ticks_in(const PredictionBuffer::Span& span) { return static_cast<double>(span.to->tick() - span.from->tick()); }

}  // namespace

void PoseSampler::begin(PredictionBuffer& worlds, Simulation& picture) {
  worlds_ = &worlds;
  picture_ = &picture;
  preview_ = nullptr;
}

bool PoseSampler::sample(EntityId id, const Span& span, Pace& pace, Pose& pose) {
  awaits_jump_ = has_in_both(span, id) && moved_too_far(id, *span.from, *span.to);
  if (!has_in_both(span, id) || awaits_jump_) {
    const Simulation& world = span.from->has_part(id) ? *span.from : *span.to;
    if (!world.has_part(id)) return false;
    pose.read(world, id);
  } else {
    from_.read(*span.from, id);
    pose.read(*span.to, id);
    if (pose.teleports() != from_.teleports()) {
      pose = from_;
      awaits_jump_ = true;
    } else if (picture_->blend_part(id, *span.from, *span.to, static_cast<float>(span.fraction))) {
      pose.read(*picture_, id);
    } else if (pose.matches(from_)) {
      skip_jumps(id, span, pace, pose, from_);
      pose.blend_from(from_, span.fraction);
    }
  }
  pace.fit(pose.size());
  return true;
}

// Moves the fields that jump to their end, so that they change when those that are never blended do.
void PoseSampler::skip_jumps(EntityId id, const Span& span, Pace& pace, const Pose& to, Pose& from) {
  pace.fit(to.size());
  const auto speed = [&](std::size_t at) { return std::abs(to[at] - from[at]) / ticks_in(span); };
  const auto outruns_pace = [&](std::size_t at) { return is_too_far(speed(at), steady_ratio * pace.of(at)); };
  if (std::ranges::none_of(to.lines(), outruns_pace)) return;

  learn_pace(id, span, to, pace);
  const auto jumps = [&](std::size_t at) {
    return is_too_far(speed(at), std::max(pace.reach(at, jump_ticks), steady_ratio * earlier_speeds_[at]));
  };
  if (std::ranges::none_of(to.lines(), jumps)) return;

  measure_speeds(id, span_after(span), to, other_speeds_);
  for (const std::size_t at : to.lines()) {
    if (jumps(at) && speed(at) > steady_ratio * other_speeds_[at]) from[at] = to[at];
  }
}

// From this span and the two before it: two hits in a row are not yet motion.
void PoseSampler::learn_pace(EntityId id, const Span& span, const Pose& like, Pace& pace) {
  const Span earlier = span_before(span);
  measure_speeds(id, span, like, speeds_);
  measure_speeds(id, earlier, like, earlier_speeds_);
  measure_speeds(id, span_before(earlier), like, other_speeds_);
  for (const std::size_t at : like.lines()) {
    pace.note(at, std::min({speeds_[at], earlier_speeds_[at], other_speeds_[at]}));
  }
}

void PoseSampler::measure_speeds(EntityId id, const Span& span, const Pose& like, Pose::Offset& speeds) {
  speeds.assign(like.size(), 0);
  if (!has_in_both(span, id)) return;
  scratch_.read(*span.from, id);
  other_scratch_.read(*span.to, id);
  if (!scratch_.matches(like) || !other_scratch_.matches(like)) return;
  for (const std::size_t at : like.lines()) speeds[at] = std::abs(other_scratch_[at] - scratch_[at]) / ticks_in(span);
}

// What is within the game's `snap_distance` is always smoothed.
bool PoseSampler::is_too_far(double way, double reach) const {
  return std::abs(way) > std::max(reach, picture_->traits().snap_distance.value_or(0));
}

void PoseSampler::add_correction(EntityId id, const Pose& right, const Pose& drawn, Pace& pace, Pose::Offset& offset) {
  if (right.lies_at(drawn)) return;
  old_offset_ = offset;
  add_way(id, right, drawn, 1, offset);
  if (right.is_jump(offset, picture_->snap_distance())) return offset.assign(offset.size(), 0);
  if (picture_->traits().blend) return;

  const Simulation* confirmed = worlds_->confirmed();
  const auto predicted_ticks = static_cast<double>(worlds_->newest()->tick() - confirmed->tick());
  const double ticks = std::max(jump_ticks, error_per_predicted_tick * predicted_ticks);
  const auto is_beyond = [&](std::size_t at, double reach) { return is_too_far(drawn[at] - right[at], reach); };
  const auto is_large = [&](std::size_t at) { return is_beyond(at, pace.reach(at, jump_ticks) / 2); };
  if (std::ranges::none_of(right.lines(), is_large)) return;
  // What only `referee` moves stands still in every prediction.
  learn_pace(id, span_before({confirmed, confirmed}), right, pace);
  for (const std::size_t at : right.lines()) {
    // Either no wrong guess goes so far, or the confirmed worlds have just shown the jump.
    const double leap = std::max(speeds_[at], earlier_speeds_[at]);
    const bool has_leapt = is_too_far(leap, pace.reach(at, jump_ticks)) && is_beyond(at, leap / 2);
    if (has_leapt || is_beyond(at, pace.reach(at, ticks))) offset[at] = old_offset_[at];
  }
}

void PoseSampler::add_acceleration(EntityId id, const Span& span, double share, const Pace& pace,
                                   Pose::Offset& offset) {
  const Span next = span_after(span);
  if (!has_in_both(span, id) || !has_in_both(next, id)) return;
  if (moved_too_far(id, *span.from, *span.to) || moved_too_far(id, *next.from, *next.to)) return;
  from_.read(*span.from, id);
  to_.read(*span.to, id);
  next_.read(*next.to, id);
  if (!to_.continues(from_) || !next_.continues(to_) || to_.size() != offset.size()) return;

  old_offset_ = offset;
  add_way(id, to_, next_, share, offset);
  add_way(id, from_, to_, -share, offset);
  if (picture_->traits().blend) return;
  for (const std::size_t at : to_.lines()) {
    if (is_too_far(next_[at] - 2 * to_[at] + from_[at], pace.reach(at, jump_ticks))) offset[at] = old_offset_[at];
  }
}

// Only the game's `blend` knows that a float is an angle. If it wraps on the way, the two halves of that way lead in
// opposite directions, and the shorter one is the true half.
void PoseSampler::add_way(EntityId id, const Pose& from, const Pose& to, double share, Pose::Offset& offset) {
  to.add_way_from(from, share, offset);
  if (!picture_->traits().blend || to.lies_at(from)) return;
  if (!bench_) bench_ = picture_->clone();
  (scratch_ = from).write(*picture_, id);
  (scratch_ = to).write(*bench_, id);
  picture_->blend_part(id, *picture_, *bench_, 0.5F);
  bench_->erase_part(id);
  scratch_.read(*picture_, id);
  if (!scratch_.matches(to)) return;

  for (const std::size_t at : to.lines()) {
    const double first = scratch_[at] - from[at];
    const double second = to[at] - scratch_[at];
    if (first * second > 0) continue;
    offset[at] += share * (2 * (std::abs(first) < std::abs(second) ? first : second) - (first + second));
  }
}

void PoseSampler::draw(EntityId id, Pose& pose, const Pose::Offset& offset) {
  pose.move_by(offset);
  pose.write(*picture_, id);
  // An offset may have moved an angle past its end, which the game's `blend` puts right.
  if (std::ranges::any_of(offset, [](double way) { return way != 0; })) {
    picture_->blend_part(id, *picture_, *picture_, 0.5F);
  }
}

const Simulation& PoseSampler::preview() {
  if (!preview_) preview_ = &worlds_->preview();
  return *preview_;
}

PoseSampler::Span PoseSampler::span_before(const Span& span) const {
  return worlds_->around(static_cast<double>(span.from->tick().value) - 0.5);
}

PoseSampler::Span PoseSampler::span_after(const Span& span) {
  if (span.to == worlds_->newest()) return {span.to, &preview()};
  return worlds_->around(static_cast<double>(span.to->tick().value));
}

}  // namespace netcore::detail
