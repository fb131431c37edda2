#include "state_sync/state_receiver.hpp"

#include <algorithm>

#include "state_sync/delta.hpp"
#include "state_sync/snapshot_format.hpp"
#include "wire/packing.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {
namespace {

// More than a server keeps in flight.
constexpr std::size_t most_snapshots = 256;
// More than a server lets a baseline age. It bounds what one snapshot can make the client coast.
constexpr std::int64_t most_age = std::int64_t{60} * max_tick_rate;

Tick read_earlier_tick(BitReader& in, Tick tick, unsigned usual_bits = 0) {
  const auto age = static_cast<std::int64_t>(in.read_small(usual_bits));
  if (age > most_age) fail_to_decode("a snapshot looks back too far");
  return tick - age;
}

}  // namespace

const Simulation* StateReceiver::world() const {
  if (merged_) return merged_.get();
  return snapshots_.empty() ? nullptr : snapshots_.back().get();
}

bool StateReceiver::is_stale(EntityId id) const { return merged_ && !std::ranges::binary_search(exact_, id); }

bool StateReceiver::read(BitReader& in, Tick tick) {
  if (world() && tick <= world()->tick()) return false;
  const Tick baseline_tick = read_earlier_tick(in, tick, usual_age_bits);
  const auto baseline = std::ranges::find(snapshots_, baseline_tick, &Simulation::tick);
  const bool is_base = baseline_tick == tick;
  if (!is_base && baseline == snapshots_.end()) return false;

  const Simulation& start = is_base ? *blank_ : **baseline;
  Draft draft{.baseline = &start, .world = copy_of(start), .events_through = tick};
  WorldCore& core = draft.world->core();
  core.tick = tick;
  if (is_base) {
    core.seed = in.read(64);
    core.roster = read_roster(in);
    parts_.clear();
  } else {
    draft.world->coast(tick - baseline_tick);
    draft.world->list_parts(parts_);
    // Roster changes may be applied twice, and never end before those of an earlier snapshot. So the newest roster
    // serves every baseline, and a large room is spared a copy for each snapshot in flight.
    core.roster = snapshots_.back()->core().roster;
    read_news(in, draft);
  }
  read_parts(in, draft);
  in.expect_end();

  commit(std::move(draft), baseline_tick);
  return true;
}

std::unique_ptr<Simulation> StateReceiver::copy_of(const Simulation& world) {
  if (!spare_) return world.clone();
  spare_->assign(world);
  return std::move(spare_);
}

void StateReceiver::read_news(BitReader& in, Draft& draft) const {
  WorldCore& core = draft.world->core();
  while (in.read_flag()) {
    if (in.read_flag()) {
      Player player = read_value<Player>(in);
      const Player* known = core.roster.find(player.id);
      if (!known || *known != player) core.roster.put(std::move(player));
    } else {
      core.roster.erase(read_value<PlayerId>(in));
    }
  }
  if (core.roster.players().size() > 2 * std::size_t{max_room_size}) fail_to_decode("a roster is too long");

  while (in.read_flag()) {
    Event event{read_earlier_tick(in, core.tick, 1), read_blob(in)};
    if (event.tick > events_through_) draft.events.push_back(std::move(event));
  }
  draft.events_through = read_earlier_tick(in, core.tick);

  draft.partial = in.read_flag();
  draft.keeps_newer = draft.partial && in.read_flag();
  while (draft.keeps_newer && in.read_flag()) draft.gone.push_back(read_next_id(in, {}));
}

void StateReceiver::read_parts(BitReader& in, Draft& draft) {
  Simulation& world = *draft.world;
  for (std::uint64_t place = 0; in.read_flag(); ++place) {
    place += in.read_small(usual_skip_bits);
    const std::uint64_t kind = in.read_small(usual_change_bits);
    if (place >= parts_.size()) fail_to_decode("a snapshot changes what its baseline lacks");
    if (kind > static_cast<std::uint64_t>(Change::confirmed)) fail_to_decode("a value is outside its range");
    const EntityId id = parts_[static_cast<std::size_t>(place)];
    const auto change = static_cast<Change>(kind);

    if (change == Change::removed) {
      world.erase_part(id);
    } else if (change == Change::turn) {
      read_turn(in, draft, id);
    } else if (change != Change::confirmed) {
      RecordSink old_fields{fields_};
      if (change == Change::delta) world.save_part(id, old_fields);
      DeltaSource source{fields_, in};
      world.load_part(id, source);
    }
    if (draft.partial) (change == Change::removed ? draft.gone : draft.exact).push_back(id);
  }

  BitSource source{in};
  for (EntityId id; in.read_flag();) {
    id = read_next_id(in, id);
    world.load_part(id, source);
    if (draft.partial) draft.exact.push_back(id);
  }
}

void StateReceiver::read_turn(BitReader& in, Draft& draft, EntityId id) {
  const Tick turned_at = read_earlier_tick(in, draft.world->tick(), usual_turn_age_bits);
  const bool possible = blank_->sends_turns() && is_entity(id) && turned_at > draft.baseline->tick();
  if (!possible) fail_to_decode("a snapshot has an impossible turn");
  reckoner_.read_turn(in, id, turned_at, *draft.baseline, *draft.world);
}

// A partial snapshot builds on a baseline that is a round trip old, and would undo what the ones between brought.
void StateReceiver::merge_with_newest(Draft& draft) {
  std::ranges::sort(draft.exact);
  std::ranges::sort(draft.gone);
  const std::unique_ptr<Simulation> newest = merged_ ? std::move(merged_) : snapshots_.back()->clone();
  newest->coast(draft.world->tick() - newest->tick());
  newest->list_parts(parts_);

  merged_ = draft.world->clone();
  for (const EntityId id : parts_) {
    if (std::ranges::binary_search(draft.exact, id)) continue;
    if (merged_->has_part(id) || (draft.keeps_newer && !std::ranges::binary_search(draft.gone, id))) {
      merged_->copy_part(id, *newest);
    }
  }
}

void StateReceiver::commit(Draft draft, Tick baseline) {
  if (draft.partial) {
    merge_with_newest(draft);
  } else {
    merged_.reset();
  }
  exact_ = std::move(draft.exact);
  events_ = std::move(draft.events);
  events_through_ = std::max(events_through_, draft.events_through);
  baseline_ = baseline;

  // The server never goes back to a baseline older than one it has used.
  for (; !snapshots_.empty() && snapshots_.front()->tick() < baseline; snapshots_.pop_front()) {
    spare_ = std::move(snapshots_.front());
  }
  if (snapshots_.size() == most_snapshots) snapshots_.erase(snapshots_.begin() + 1);
  if (!snapshots_.empty()) snapshots_.back()->core().roster = {};
  snapshots_.push_back(std::move(draft.world));
}

}  // namespace netcore::detail
