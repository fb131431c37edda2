#include "record/playback.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "record/outcome.hpp"
#include "world/diff.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {
namespace {

void advance(Simulation& world, const FrameData& frame, std::optional<BitReader> outcome) {
  if (!outcome) return world.step(frame, Certainty::confirmed);
  play_outcome(*outcome, frame, world);
  outcome->expect_end();
}

void check_hash(const Simulation& world, std::uint32_t recorded, Comparison& result) {
  ++result.compared;
  if (hash_world(world) != recorded) result.divergence = Divergence{world.tick(), world.tick()};
}

void check_worlds(const Simulation& ours, const Simulation& theirs, Comparison& result) {
  ++result.compared;
  std::vector<Difference> differences = diff_worlds(ours, theirs);
  if (differences.empty()) return;
  const Tick first = result.divergence ? result.divergence->tick : ours.tick();
  result.divergence = Divergence{first, ours.tick(), std::move(differences)};
}

}  // namespace

Playback::Playback(std::shared_ptr<const Rules> rules, std::shared_ptr<const ReplayFile> file)
    : rules_{std::move(rules)}, file_{std::move(file)}, reader_{file_->source()} {
  file_->expect_game(*rules_);
  load_segment(0);
}

bool Playback::step() {
  if (failed_) throw std::logic_error{"after an error, a replay must seek before it can step"};
  const std::span<const Segment> segments = file_->segments();
  const bool has_next = segment_ + 1 < segments.size();
  if (tick() == segments[segment_].last) {
    if (has_next) load_segment(segment_ + 1);
    return has_next;
  }

  play_frame();
  // Loading each keyframe on the way makes a step end in the same world as a seek, even past a desync.
  if (has_next && segments[segment_ + 1].first == tick()) {
    std::vector<EmittedEvent> events = std::move(world_->core().events);
    std::vector<EmittedEvent> messages = std::move(world_->core().messages);
    load_segment(segment_ + 1);
    world_->core().events = std::move(events);
    world_->core().messages = std::move(messages);
  }
  return true;
}

void Playback::seek(Tick tick) {
  const std::span<const Segment> segments = file_->segments();
  const auto has_begun = [tick](const Segment& segment) { return segment.first <= tick; };
  const auto after = std::partition_point(segments.begin() + 1, segments.end(), has_begun);
  const auto index = static_cast<std::size_t>(after - segments.begin()) - 1;
  const Tick goal = std::clamp(tick, segments[index].first, segments[index].last);

  if (failed_ || index != segment_ || goal < world_->tick()) load_segment(index);
  while (world_->tick() < goal) play_frame();
  world_->core().events.clear();
  world_->core().messages.clear();
}

void Playback::load_segment(std::size_t segment) {
  const Segment& loaded = file_->segments()[segment];
  world_ = file_->load(*rules_, loaded.keyframe_offset);
  segment_ = segment;
  offset_ = loaded.frames_offset;
  failed_ = false;
}

void Playback::play_frame() {
  failed_ = true;
  FileRecord record = reader_.reread(offset_);
  while (!is_frame(record.kind)) record = reader_.reread(record.end);
  const std::optional<BitReader> outcome = file_->decode(record, frame_);
  with_replay_errors(file_->source(), record.offset, [&] { advance(*world_, frame_, outcome); });
  failed_ = false;
  offset_ = record.end;
}

Comparison Playback::verify() const {
  return play_against_records(*rules_, *file_, file_->body_offset(), *file_->load(*rules_, std::nullopt));
}

Comparison Playback::diff(const Playback& other) const {
  if (rules_->id().name != other.rules_->id().name) throw std::invalid_argument{"the replays are of different games"};

  Playback ours{rules_, file_};
  Playback theirs{other.rules_, other.file_};
  ours.seek(theirs.tick());
  theirs.seek(ours.tick());
  Comparison result;
  do {
    if (ours.tick() != theirs.tick()) continue;
    with_replay_errors(file_->source(), ours.offset_, [&] { check_worlds(ours.world(), theirs.world(), result); });
  } while (!result.divergence && (ours.tick() <= theirs.tick() ? ours : theirs).step());
  return result;
}

Comparison play_against_records(const Rules& rules, const ReplayFile& file, std::size_t offset, Simulation& world) {
  Comparison result;
  FrameData frame;
  const auto play = [&](const FileRecord& record) {
    if (is_frame(record.kind)) {
      const std::optional<BitReader> outcome = file.decode(record, frame);
      if (frame.hash && !result.divergence) check_hash(world, *frame.hash, result);
      advance(world, frame, outcome);
    } else if (record.kind == RecordKind::checkpoint) {
      check_worlds(world, *file.load(rules, record.offset), result);
    } else if (!result.divergence) {
      world.assign(*file.load(rules, record.offset));
    }
  };

  RecordReader reader{file.source()};
  while (offset < file.whole_size()) {
    const FileRecord record = reader.reread(offset);
    offset = record.end;
    if (!is_frame(record.kind) && !is_keyframe(record.kind)) continue;
    with_replay_errors(file.source(), record.offset, [&] { play(record); });
    if (result.divergence && is_keyframe(record.kind)) break;
  }
  return result;
}

}  // namespace netcore::detail
