#include "state_sync/dead_reckoner.hpp"

#include <algorithm>
#include <exception>
#include <utility>
#include <vector>

#include "state_sync/delta.hpp"

namespace netcore::detail {

void flatten(const Simulation& world, EntityId id, Record& fields) {
  RecordSink sink{fields};
  world.save_part(id, sink);
}

DeadReckoner::DeadReckoner(const Simulation& world) : bench_{world.clone()} {
  std::vector<EntityId> parts;
  world.list_parts(parts);
  std::for_each(parts.rbegin(), parts.rend(), [this](EntityId id) { bench_->erase_part(id); });
  bench_->core().roster = {};
}

void DeadReckoner::load(const Record& fields) {
  RecordSource source{fields};
  bench_->load_part(benched_, source);
}

void DeadReckoner::coast(Record& fields, std::int64_t ticks) {
  if (ticks == 0) return;
  load(fields);
  bench_->coast(ticks);
  flatten(*bench_, benched_, fields);
}

bool DeadReckoner::write_turn(const Record& before, const Record& after, BitWriter& out) {
  coast(old_course_ = before, 1);
  coast(new_course_ = after, 1);
  const std::size_t size = before.size();
  if (after.size() != size || old_course_.size() != size || new_course_.size() != size) return false;

  // A field that neither course moves can only have been set.
  turned_ = before;
  for (std::size_t at = 0; at < size; ++at) {
    if (old_course_[at] == before[at] && new_course_[at] == after[at]) turned_[at] = after[at];
  }
  if (turned_ == before) return false;
  try {
    load(turned_);
    DeltaSink sink{before, out};
    bench_->save_part(benched_, sink);
    bench_->coast(1);
  } catch (const std::exception&) {
    return false;  // The game has no such mix of old and new fields.
  }
  flatten(*bench_, benched_, turned_);
  return turned_ == after;
}

void DeadReckoner::read_turn(BitReader& in, EntityId id, Tick turned_at, const Simulation& from, Simulation& to) {
  bench_->erase_part(std::exchange(benched_, id));
  bench_->copy_part(id, from);
  bench_->coast(turned_at - 1 - from.tick());
  flatten(*bench_, id, old_course_);
  DeltaSource source{old_course_, in};
  bench_->load_part(id, source);
  bench_->coast(to.tick() - (turned_at - 1));
  to.copy_part(id, *bench_);
}

}  // namespace netcore::detail
