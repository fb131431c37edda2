#include "record/playback.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "world/diff.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {
namespace {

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
    : rules_{std::move(rules)}, file_{std::move(file)} {
  file_->expect_game(*rules_);
  enter(0);
}

bool Playback::step() {
  if (failed_) throw std::logic_error{"after an error, a replay must seek before it can step"};
  const std::span<const Stretch> stretches = file_->stretches();
  const bool has_next = stretch_ + 1 < stretches.size();
  if (tick() == stretches[stretch_].last) {
    if (has_next) enter(stretch_ + 1);
    return has_next;
  }

  play_frame();
  // Taking up each keyframe on the way makes a step end in the same world as a seek, even past a desync.
  if (has_next && stretches[stretch_ + 1].first == tick()) {
    std::vector<EmittedEvent> events = std::move(world_->core().events);
    enter(stretch_ + 1);
    world_->core().events = std::move(events);
  }
  return true;
}

void Playback::seek(Tick tick) {
  const std::span<const Stretch> stretches = file_->stretches();
  const auto has_begun = [tick](const Stretch& stretch) { return stretch.first <= tick; };
  const auto after = std::partition_point(stretches.begin() + 1, stretches.end(), has_begun);
  const auto index = static_cast<std::size_t>(after - stretches.begin()) - 1;
  const Tick goal = std::clamp(tick, stretches[index].first, stretches[index].last);

  if (failed_ || index != stretch_ || goal < world_->tick()) enter(index);
  while (world_->tick() < goal) play_frame();
  world_->core().events.clear();
}

void Playback::enter(std::size_t stretch) {
  const Stretch& entered = file_->stretches()[stretch];
  world_ = file_->load(*rules_, entered.keyframe);
  stretch_ = stretch;
  offset_ = entered.frames_offset;
  failed_ = false;
}

void Playback::play_frame() {
  const FileRecord record = file_->next_frame(offset_);
  failed_ = true;
  file_->decode(record, frame_);
  file_->blaming(record.offset, [this] { world_->step(frame_, Certainty::confirmed); });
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
    file_->blaming(ours.offset_, [&] { check_worlds(ours.world(), theirs.world(), result); });
  } while (!result.divergence && (ours.tick() <= theirs.tick() ? ours : theirs).step());
  return result;
}

Comparison play_against_records(const Rules& rules, const ReplayFile& file, std::size_t offset, Simulation& world) {
  Comparison result;
  FrameData frame;
  const auto play = [&](const FileRecord& record) {
    if (record.kind == RecordKind::frame) {
      file.decode(record, frame);
      if (frame.hash && !result.divergence) check_hash(world, *frame.hash, result);
      world.step(frame, Certainty::confirmed);
    } else if (record.kind == RecordKind::checkpoint) {
      check_worlds(world, *file.load(rules, record), result);
    } else if (!result.divergence) {
      world.assign(*file.load(rules, record));
    }
  };

  while (offset < file.whole_size()) {
    const FileRecord record = file.record_at(offset);
    offset = record.end;
    if (record.kind == RecordKind::server_data) continue;
    file.blaming(record.offset, [&] { play(record); });
    if (result.divergence && record.kind != RecordKind::frame) break;
  }
  return result;
}

}  // namespace netcore::detail
