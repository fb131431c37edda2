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

void ReplicationState::Needs::include(const Needs& other) {
  news_after = std::min(news_after, other.news_after);
  oldest_sample = std::min(oldest_sample, other.oldest_sample);
}

void ReplicationState::update(const FrameData& frame, const Needs& needs) {
  const WorldCore& core = world_->core();
  const std::int64_t remembered = std::max(max_sample_age, remembered_seconds * core.tick_rate);
  deltas_.update(std::max(needs.oldest_sample, core.tick - remembered));
  interest_.rebuild(*world_, deltas_.parts());

  roster_changes_.forget_through(needs.news_after);
  for (const FrameData::Join& join : frame.joins) note_roster_change(join.player);
  for (const FrameData::Connection& change : frame.connections) note_roster_change(change.player);
  for (const PlayerId player : frame.leaves) note_roster_change(player);

  events_.forget_through(needs.news_after);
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
