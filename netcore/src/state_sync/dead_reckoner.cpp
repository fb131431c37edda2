#include "state_sync/dead_reckoner.hpp"

#include <algorithm>
#include <exception>
#include <vector>

#include "state_sync/delta.hpp"

namespace netcore::detail {
namespace {

constexpr EntityId benched{{}, 1};

EntityId stand_in_for(EntityId id) {
  if (is_entity(id)) return benched;
  return id == shared_part ? shared_part : seat_part(PlayerId{1});
}

}  // namespace

DeadReckoner::DeadReckoner(const Simulation& world) : bench_{world.clone()} {
  std::vector<EntityId> parts;
  world.list_parts(parts);
  std::for_each(parts.rbegin(), parts.rend(), [this](EntityId id) { bench_->erase_part(id); });
  bench_->core().roster = {};
}

void DeadReckoner::coast(Record& fields, std::int64_t ticks, Audience clearance) {
  while (ticks > 0 && bench_->can_coast()) {
    const std::int64_t step = unflatten(*bench_, benched, fields, clearance) ? 1 : ticks;
    bench_->coast(step);
    flatten(*bench_, benched, fields, clearance);
    ticks -= step;
  }
}

bool DeadReckoner::write_turn(const Record& before, const Record& after, Audience clearance, BitWriter& out) {
  coast(old_course_ = before, 1, clearance);
  coast(new_course_ = after, 1, clearance);
  const std::size_t size = before.size();
  if (after.size() != size || old_course_.size() != size || new_course_.size() != size) return false;

  // A field that neither course moves can only have been set.
  turned_ = before;
  for (std::size_t at = 0; at < size; ++at) {
    if (old_course_[at] == before[at] && new_course_[at] == after[at]) turned_[at] = after[at];
  }
  if (turned_ == before) return false;
  try {
    RecordSource source{turned_};
    source.clearance = clearance;
    bench_->load_part(benched, source);
    const Samples samples{before};
    DeltaSink sink{samples, clearance, out};
    bench_->save_part(benched, sink);
    bench_->coast(1);
  } catch (const std::exception&) {
    return false;  // The game has no such mix of old and new fields.
  }
  flatten(*bench_, benched, turned_, clearance);
  return turned_ == after;
}

void DeadReckoner::read(EntityId like, FieldSource& source) { bench_->load_part(stand_in_for(like), source); }

void DeadReckoner::save_read(EntityId like, FieldSink& sink) const { bench_->save_part(stand_in_for(like), sink); }

}  // namespace netcore::detail
