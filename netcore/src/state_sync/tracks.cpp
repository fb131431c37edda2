#include "state_sync/tracks.hpp"

#include <algorithm>

#include "state_sync/delta.hpp"
#include "wire/packing.hpp"

namespace netcore::detail {
namespace {

constexpr EntityId bench_entity{{}, 1};

void flatten(const Simulation& world, EntityId id, Record& record) {
  RecordSink sink{record};
  world.save_part(id, sink);
}

}  // namespace

Tracks::Tracks(const Simulation& world) : world_{&world}, expected_{world.clone()}, bench_{world.clone()} {
  follow_parts();
  std::for_each(parts_.rbegin(), parts_.rend(), [this](EntityId id) { bench_->erase_part(id); });
  bench_->core().roster = {};
  expected_->core().roster = {};
}

void Tracks::update(Tick oldest_held) {
  follow_parts();
  expected_->coast(1);
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    const EntityId id = parts_[index];
    if (tracks_[index].since == world_->tick() || world_->surely_same(id, *expected_)) continue;
    flatten(*world_, id, truth_);
    flatten(*expected_, id, guess_);
    if (truth_ != guess_) note_surprise(tracks_[index], oldest_held);
  }
  expected_->assign(*world_);
  // Sharing the roster would make the room copy it at each join.
  expected_->core().roster = {};
}

void Tracks::follow_parts() {
  world_->list_parts(next_parts_);
  if (next_parts_ == parts_) return;
  next_tracks_.clear();
  std::size_t old = 0;
  for (const EntityId id : next_parts_) {
    while (old < parts_.size() && parts_[old] < id) ++old;
    const bool known = old < parts_.size() && parts_[old] == id;
    next_tracks_.push_back(known ? std::move(tracks_[old]) : Track{.since = world_->tick()});
  }
  parts_.swap(next_parts_);
  tracks_.swap(next_tracks_);
}

void Tracks::note_surprise(Track& track, Tick oldest_held) {
  const auto begin = track.courses.begin();
  const auto end = begin + static_cast<std::ptrdiff_t>(track.past);
  const auto needed = std::find_if(begin, end, [&](const Course& course) { return course.until > oldest_held; });
  track.past = static_cast<std::size_t>(std::rotate(begin, needed, end) - begin);
  if (track.past == track.courses.size()) track.courses.emplace_back();

  const Tick now = world_->tick();
  Course& ended = track.courses[track.past++];
  ended.from = std::exchange(track.since, now);
  ended.until = ended.coasted_to = now;
  ended.encoded_at = Tick{-1};
  ended.fields = guess_;
}

Tracks::News Tracks::news_since_surprise(std::uint32_t index, Tick held) {
  Track& track = tracks_[index];
  const std::span past = std::span{track.courses}.first(track.past);
  const auto course = std::find_if(past.rbegin(), past.rend(), [held](const Course& one) { return one.from <= held; });
  if (course == past.rend()) return {&whole(index), true};

  if (course->encoded_at != world_->tick()) {
    coast(*course, parts_[index]);
    course->delta.clear();
    DeltaSink sink{course->fields, course->delta};
    world_->save_part(parts_[index], sink);
    course->differs = sink.changed();
    course->encoded_at = world_->tick();
  }
  return {course->differs ? &course->delta : nullptr};
}

void Tracks::coast(Course& course, EntityId id) {
  const std::int64_t ticks = world_->tick() - std::exchange(course.coasted_to, world_->tick());
  if (ticks == 0 || !is_entity(id) || !world_->can_coast()) return;
  RecordSource source{course.fields};
  bench_->load_part(bench_entity, source);
  bench_->coast(ticks);
  flatten(*bench_, bench_entity, course.fields);
}

const BitWriter& Tracks::whole(std::uint32_t index) {
  Track& track = tracks_[index];
  if (std::exchange(track.encoded_at, world_->tick()) != world_->tick()) {
    track.whole.clear();
    BitSink sink{track.whole};
    world_->save_part(parts_[index], sink);
  }
  return track.whole;
}

}  // namespace netcore::detail
