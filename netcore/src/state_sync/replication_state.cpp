#include "state_sync/replication_state.hpp"

#include <algorithm>

#include "wire/packing.hpp"

namespace netcore::detail {
namespace {

// A client whose copy of a part is older is sent the whole part, so one slow link cannot make the room hoard.
constexpr std::int64_t remembered_seconds = 2;

}  // namespace

ReplicationState::ReplicationState(const Simulation& world) : world_{&world}, deltas_{world} {
  interest_.rebuild(world, deltas_.parts());
}

void ReplicationState::update(const FrameData& frame, Tick oldest_needed) {
  const WorldCore& core = world_->core();
  deltas_.update(std::max(oldest_needed, core.tick - remembered_seconds * core.tick_rate));
  interest_.rebuild(*world_, deltas_.parts());

  roster_changes_.forget_through(oldest_needed);
  for (const FrameData::Join& join : frame.joins) note_roster_change(join.player);
  for (const FrameData::Connection& change : frame.connections) note_roster_change(change.player);
  for (const PlayerId player : frame.leaves) note_roster_change(player);

  events_.forget_through(oldest_needed);
  for (const EmittedEvent& event : core.events) events_.add(core.tick, event.payload);
}

void ReplicationState::note_roster_change(PlayerId id) {
  const Player* player = world_->core().roster.find(id);
  BitWriter bits;
  bits.write_flag(player != nullptr);
  if (player) {
    write_value(bits, *player);
  } else {
    write_value(bits, id);
  }
  roster_changes_.add(world_->tick(), std::move(bits));
}

}  // namespace netcore::detail
