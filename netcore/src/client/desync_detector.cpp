#include "client/desync_detector.hpp"

#include <algorithm>
#include <stdexcept>

#include "client/pose.hpp"
#include "record/desync_report.hpp"
#include "world/diff.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {
namespace {

using namespace std::chrono_literals;

constexpr Duration between_repairs = 1s;
constexpr Duration remembered = 20s;
constexpr std::size_t too_many_repairs = 4;
// A relay room's frames carry no hash to confirm a world as good, so there a report holds at most this many.
constexpr std::size_t most_frames_kept = 4096;

}  // namespace

bool DesyncDetector::check(const Simulation& world, const FrameData& next, Time now) {
  const bool wrong = next.hash && hash_world(world) != *next.hash;
  if (!report_dir_.empty()) {
    if ((next.hash && !wrong) || frames_since_.size() == most_frames_kept) restart(world);
    frames_since_.push_back(next);
  }
  return !wrong || !dispute(world, world.tick(), now);
}

bool DesyncDetector::dispute(const Simulation& world, Tick tick, Time now) {
  if (disputed_ || (!repairs_.empty() && now - repairs_.back() < between_repairs)) return false;
  std::erase_if(repairs_, [now](Time repair) { return now - repair > remembered; });
  repairs_.push_back(now);
  ++stats_->desyncs;
  disputed_ = world.clone();
  disputed_tick_ = tick;
  return true;
}

void DesyncDetector::restart(const Simulation& base) {
  if (disputed_) explain(base);
  disputed_.reset();
  frames_since_.clear();
  if (!report_dir_.empty()) last_good_ = base.clone();
}

void DesyncDetector::explain(const Simulation& base) {
  const Simulation* theirs = !room_->relay && base.tick() == disputed_->tick() ? &base : nullptr;
  notice::Desync desync{disputed_tick_};
  if (theirs) desync.differences = diff_worlds(*disputed_, *theirs);
  try {
    if (last_good_) {
      desync.report =
          write_desync_report(report_dir_, *room_, *last_good_, frames_since_, *disputed_, theirs, desync.differences);
    }
  } catch (const std::runtime_error& error) {
    notices_->post(notice::Warning{error.what()});
  }
  notices_->post(std::move(desync));
}

std::optional<Tick> DesyncDetector::disputed_tick() const {
  return disputed_ ? std::optional{disputed_tick_} : std::nullopt;
}

bool DesyncDetector::keeps_diverging() const { return !disputed_ && repairs_.size() >= too_many_repairs; }

void corrupt(Simulation& world, PlayerId player) {
  std::vector<EntityId> parts;
  world.list_parts(parts);
  std::stable_partition(parts.begin(), parts.end(), [player](EntityId id) { return id.spawner == player; });
  const std::uint32_t before = hash_world(world);
  Pose pose;
  for (const EntityId id : parts) {
    pose.read(world, id);
    if (!is_entity(id) || pose.size() == 0) continue;
    // Too little to push anything through a wall. A coarse field may round it away.
    Pose::Offset nudge(pose.size());
    nudge.front() = 1.0 / 16;
    pose.move_by(nudge);
    pose.write(world, id);
    break;
  }
  if (hash_world(world) == before) ++world.core().server.last_serial;
}

}  // namespace netcore::detail
