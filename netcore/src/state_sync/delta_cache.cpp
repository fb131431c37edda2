#include "state_sync/delta_cache.hpp"

#include <algorithm>

namespace netcore::detail {
namespace {

// An entity moves in a way that `coast` does not know if so many courses in a row have been no longer than this.
constexpr int restless_courses = 3;
constexpr std::int64_t short_course_ticks = 2;
// For a prediction of this size, trying a plain delta too is not worth the time.
constexpr std::size_t surely_short_bits = 128;

}  // namespace

DeltaCache::DeltaCache(const Simulation& world) : world_{&world}, last_{world.clone()}, reckoner_{world} {
  follow_parts();
  newest_entry_.assign(parts_.size(), no_entry);
  last_->core().roster = {};
  expected_ = last_->clone();
}

void DeltaCache::update(Tick oldest_sample) {
  bits_.clear();
  entries_.clear();
  follow_parts();
  newest_entry_.assign(parts_.size(), no_entry);
  if (world_->can_coast()) {
    expected_->assign(*last_);
    expected_->coast(1);
  }
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    if (public_since_[index] != always) look_for_surprise(index, oldest_sample);
    if (public_since_[index] == always) look_for_private_surprises(index, oldest_sample);
  }
  last_->assign(*world_);
  // Sharing the roster would make the room copy it at each join.
  last_->core().roster = {};
  last_->core().events.clear();
}

void DeltaCache::follow_parts() {
  world_->list_parts(next_parts_);
  if (next_parts_ == parts_) return;
  std::vector<std::vector<Past>> pasts;
  std::vector<Tick> public_since;
  pasts.reserve(next_parts_.size());
  public_since.reserve(next_parts_.size());
  std::size_t old = 0;
  for (const EntityId id : next_parts_) {
    while (old < parts_.size() && parts_[old] < id) ++old;
    if (old < parts_.size() && parts_[old] == id) {
      pasts.push_back(std::move(pasts_[old]));
      public_since.push_back(public_since_[old]);
    } else {
      const bool is_private = flatten(*world_, id, truth_, Audience::everyone);
      pasts.emplace_back(is_private ? clearances : 1, Past{.since = world_->tick()});
      public_since.push_back(is_private ? always : world_->tick());
    }
  }
  parts_.swap(next_parts_);
  pasts_.swap(pasts);
  public_since_.swap(public_since);
}

void DeltaCache::look_for_surprise(std::size_t index, Tick oldest_sample) {
  const EntityId id = parts_[index];
  const Simulation& expected = world_->can_coast() ? *expected_ : *last_;
  if (public_since_[index] == world_->tick() || world_->surely_same(id, expected)) return;

  if (flatten(*world_, id, truth_, Audience::everyone)) {
    // Until now, all viewers were sent the same.
    pasts_[index].resize(clearances, Past{pasts_[index].front()});
    public_since_[index] = always;
    return;
  }
  flatten(expected, id, guess_, Audience::everyone);
  if (truth_ == guess_) return;
  note_surprise(id, pasts_[index].front(), Audience::everyone, oldest_sample);
  public_since_[index] = world_->tick();
}

void DeltaCache::look_for_private_surprises(std::size_t index, Tick oldest_sample) {
  const EntityId id = parts_[index];
  if (!last_->has_part(id) || (!world_->can_coast() && world_->surely_same(id, *last_))) return;
  for (std::size_t rank = 0; rank < clearances; ++rank) {
    const Audience clearance = clearance_of(rank);
    flatten(*world_, id, truth_, clearance);
    flatten(*last_, id, guess_, clearance);
    if (is_entity(id)) reckoner_.coast(guess_, 1, clearance);
    if (truth_ != guess_) note_surprise(id, pasts_[index][rank], clearance, oldest_sample);
  }
}

void DeltaCache::note_surprise(EntityId id, Past& past, Audience clearance, Tick oldest_sample) {
  std::vector<Course>& courses = past.courses;
  if (past.ended == courses.size()) {
    // Forgetting a quarter at a time keeps the cost of moving the rest small.
    const auto held =
        static_cast<std::size_t>(std::ranges::upper_bound(courses, oldest_sample, {}, &Course::from) - courses.begin());
    const std::size_t unused = held - std::min(held, max_samples);
    if (unused * 4 > courses.size()) {
      std::rotate(courses.begin(), courses.begin() + static_cast<std::ptrdiff_t>(unused), courses.end());
      past.ended -= unused;
      courses.resize(std::min(courses.size(), 2 * past.ended));
    } else {
      courses.emplace_back();
    }
  }

  Course& ended = courses[past.ended++];
  ended.from = past.previous_since = std::exchange(past.since, world_->tick());
  ended.until = ended.coasted_to = world_->tick();
  const bool is_short = ended.until - ended.from <= short_course_ticks;
  past.short_courses = is_short ? std::min(past.short_courses + 1, restless_courses) : 0;
  ended.restless = past.short_courses == restless_courses;
  ended.fields = guess_;
  if (is_entity(id) && world_->sends_turns()) {
    flatten(*last_, id, past.turn.before, clearance);
    past.turn.after = truth_;
  }
}

DeltaCache::Encoding DeltaCache::add_whole(std::uint32_t index, Audience clearance) {
  draft_.clear();
  return add(index, {.clearance = clearance}, encode_whole(parts_[index], clearance));
}

DeltaCache::Encoding DeltaCache::add_change(std::uint32_t index, Audience clearance, const SampleTicks& samples,
                                            Tick baseline) {
  Past& past = pasts_[index][rank_of(clearance)];
  const bool may_be_turn = samples.newest() >= past.previous_since && is_turn(past, clearance);
  draft_.clear();
  if (may_be_turn && past.since > baseline) {
    draft_.write_small(static_cast<std::uint64_t>(world_->tick() - past.since), usual_turn_age_bits);
    draft_.append(past.turn.delta.reader());
    return add(index, {past.previous_since, past.since, samples, clearance}, Op::turn);
  }

  // Where `coast` is mostly right, the newest sample is enough, and any of its course coasts to the same.
  const Course* course = world_->can_coast() && !may_be_turn ? course_at(past, samples.newest()) : nullptr;
  if (!course || course->restless) {
    return add(index, {{}, {}, samples, clearance}, encode_change(parts_[index], past, clearance, samples));
  }
  SampleTicks any;
  any.add(course->from);
  return add(index, {course->from, course->until, any, clearance}, encode_change(parts_[index], past, clearance, any));
}

// Takes the draft.
DeltaCache::Encoding DeltaCache::add(std::uint32_t index, Entry entry, Op op) {
  entry.encoding = {.op = op, .begin = static_cast<std::uint32_t>(bits_.size())};
  bits_.append(draft_.reader());
  entry.encoding.end = static_cast<std::uint32_t>(bits_.size());
  entry.next = std::exchange(newest_entry_[index], static_cast<std::uint32_t>(entries_.size()));
  return entries_.emplace_back(entry).encoding;
}

DeltaCache::Course* DeltaCache::course_at(Past& past, Tick tick) {
  const std::span ended = std::span{past.courses}.first(past.ended);
  // Most clients are only a few courses behind.
  for (std::size_t back = 1; back <= std::min(ended.size(), 2 * max_samples); ++back) {
    if (ended[ended.size() - back].from <= tick) return &ended[ended.size() - back];
  }
  const auto later = std::ranges::upper_bound(ended, tick, {}, &Course::from);
  return later == ended.begin() ? nullptr : &*std::prev(later);
}

bool DeltaCache::is_turn(Past& past, Audience clearance) {
  if (!world_->sends_turns()) return false;
  Turn& turn = past.turn;
  if (!turn.before.empty()) {
    turn.delta.clear();
    turn.found = reckoner_.write_turn(turn.before, turn.after, clearance, turn.delta);
    turn.before.clear();
  }
  return turn.found;
}

// All the samples that the client would use; failing that, the newest; failing that, none.
Samples DeltaCache::gather(EntityId id, Past& past, Audience clearance, SampleTicks ticks) {
  const Tick now = world_->tick();
  Samples samples;
  Samples newest;
  for (; !ticks.empty() && (samples.size() == 0 || now - ticks.newest() <= max_sample_age); ticks = ticks.older()) {
    Course* course = course_at(past, ticks.newest());
    if (!course) return newest;
    if (is_entity(id)) reckoner_.coast(course->fields, now - course->coasted_to, clearance);
    course->coasted_to = now;
    if (!samples.add(course->fields, now - ticks.newest())) break;
    if (samples.size() == 1) newest = samples;
  }
  return samples;
}

Op DeltaCache::encode_change(EntityId id, Past& past, Audience clearance, const SampleTicks& ticks) {
  Samples samples;
  try {
    samples = gather(id, past, clearance, ticks);
  } catch (const DecodeError&) {
    return encode_whole(id, clearance);  // The game refuses to load what coasting has made.
  }
  if (samples.size() == 0) return encode_whole(id, clearance);
  Op op = Op::delta;
  if (samples.size() > 1) {
    op = encode(id, clearance, samples, StillFields::omitted, draft_) ? Op::predicted : Op::mixed;
    if (op == Op::predicted && draft_.size() <= surely_short_bits) return op;
    if (op == Op::mixed) encode(id, clearance, samples, StillFields::flagged, draft_);
  }
  // A field that has jumped once is predicted badly for as long as the jump is among the samples.
  encode(id, clearance, Samples{course_at(past, ticks.newest())->fields}, StillFields::flagged, other_draft_);
  if (op != Op::delta && draft_.size() < other_draft_.size()) return op;
  std::swap(draft_, other_draft_);
  return Op::delta;
}

Op DeltaCache::encode_whole(EntityId id, Audience clearance) {
  draft_.write_small(rank_of(clearance));
  const Samples none;
  DeltaSink sink{none, clearance, draft_};
  world_->save_part(id, sink);
  return Op::whole;
}

bool DeltaCache::encode(EntityId id, Audience clearance, const Samples& samples, StillFields still,
                        BitWriter& out) const {
  out.clear();
  DeltaSink sink{samples, clearance, out, still};
  world_->save_part(id, sink);
  return !sink.failed();
}

}  // namespace netcore::detail
