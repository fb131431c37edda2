#include "state_sync/delta_cache.hpp"

#include <algorithm>

#include "state_sync/delta.hpp"
#include "wire/packing.hpp"

namespace netcore::detail {

DeltaCache::DeltaCache(const Simulation& world) : world_{&world}, last_{world.clone()}, reckoner_{world} {
  follow_parts();
  last_->core().roster = {};
  expected_ = last_->clone();
}

void DeltaCache::update(Tick oldest_held) {
  follow_parts();
  if (world_->sends_turns()) {
    expected_->assign(*last_);
  } else {
    expected_.swap(last_);  // Only a turn needs the last world as it was.
  }
  expected_->coast(1);
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    const EntityId id = parts_[index];
    if (since_[index] == world_->tick() || world_->surely_same(id, *expected_)) continue;
    flatten(*world_, id, truth_);
    flatten(*expected_, id, guess_);
    if (truth_ != guess_) note_surprise(index, oldest_held);
  }
  last_->assign(*world_);
  // Sharing the roster would make the room copy it at each join.
  last_->core().roster = {};
  last_->core().events.clear();
}

void DeltaCache::follow_parts() {
  world_->list_parts(next_parts_);
  if (next_parts_ == parts_) return;
  next_since_.clear();
  next_tracks_.clear();
  std::size_t old = 0;
  for (const EntityId id : next_parts_) {
    while (old < parts_.size() && parts_[old] < id) ++old;
    const bool known = old < parts_.size() && parts_[old] == id;
    next_since_.push_back(known ? since_[old] : world_->tick());
    next_tracks_.push_back(known ? std::move(tracks_[old]) : Track{});
  }
  parts_.swap(next_parts_);
  since_.swap(next_since_);
  tracks_.swap(next_tracks_);
}

void DeltaCache::note_surprise(std::size_t index, Tick oldest_held) {
  Track& track = tracks_[index];
  const auto begin = track.courses.begin();
  const auto end = begin + static_cast<std::ptrdiff_t>(track.past);
  const auto needed = std::find_if(begin, end, [&](const Course& course) { return course.until > oldest_held; });
  track.past = static_cast<std::size_t>(std::rotate(begin, needed, end) - begin);
  if (track.past == track.courses.size()) track.courses.emplace_back();

  const Tick now = world_->tick();
  Course& ended = track.courses[track.past++];
  ended.from = std::exchange(since_[index], now);
  ended.until = ended.coasted_to = now;
  ended.encoded_at = Tick{-1};
  ended.fields = guess_;
  if (is_entity(parts_[index]) && world_->sends_turns()) flatten(*last_, parts_[index], track.turn.before);
}

DeltaCache::News DeltaCache::news_since_surprise(std::uint32_t index, Tick held, Tick turns_after) {
  Track& track = tracks_[index];
  const std::span past = std::span{track.courses}.first(track.past);
  const auto course = std::find_if(past.rbegin(), past.rend(), [held](const Course& one) { return one.from <= held; });
  if (course == past.rend()) return whole(index);
  if (course == past.rbegin() && since_[index] > turns_after && is_turn(index)) return news_of(track.turn);
  return news_of(*course, index);
}

bool DeltaCache::is_turn(std::uint32_t index) {
  Turn& turn = tracks_[index].turn;
  if (!turn.before.empty() && since_[index] == world_->tick()) {
    flatten(*world_, parts_[index], truth_);
    turn.delta.clear();
    if (reckoner_.write_turn(turn.before, truth_, turn.delta)) turn.made_at = world_->tick();
    turn.before.clear();
  }
  return turn.made_at == since_[index];
}

DeltaCache::News DeltaCache::news_of(Turn& turn) const {
  if (std::exchange(turn.encoded_at, world_->tick()) != world_->tick()) {
    turn.with_age.clear();
    turn.with_age.write_small(static_cast<std::uint64_t>(world_->tick() - turn.made_at), usual_turn_age_bits);
    turn.with_age.append(turn.delta.reader());
  }
  return {Change::turn, &turn.with_age};
}

DeltaCache::News DeltaCache::news_of(Course& course, std::uint32_t index) {
  const Tick now = world_->tick();
  const EntityId id = parts_[index];
  if (course.encoded_at != now) {
    try {
      if (is_entity(id) && world_->can_coast()) reckoner_.coast(course.fields, now - course.coasted_to);
    } catch (const DecodeError&) {
      return whole(index);  // Coasting took a field out of its range, where `step` would have turned it back.
    }
    course.encoded_at = course.coasted_to = now;
    course.delta.clear();
    DeltaSink sink{course.fields, course.delta};
    world_->save_part(id, sink);
    course.differs = sink.changed();
  }
  return course.differs ? News{Change::delta, &course.delta} : News{};
}

DeltaCache::News DeltaCache::whole(std::uint32_t index) {
  Track& track = tracks_[index];
  if (std::exchange(track.encoded_at, world_->tick()) != world_->tick()) {
    track.whole.clear();
    BitSink sink{track.whole};
    world_->save_part(parts_[index], sink);
  }
  return {Change::whole, &track.whole};
}

}  // namespace netcore::detail
