#include "server/rules_simulation.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "frame_sync/frame_codec.hpp"
#include "world/keyframe.hpp"
#include "world/untrusted.hpp"

namespace netcore::detail {
namespace {

constexpr std::size_t checkpoints_kept = 6;
// The rules may keep what players send. From here on their commands are refused, so that they cannot end the room.
constexpr std::size_t nearly_full = max_world_size - max_world_size / 16;

Keyframe keyframe_of(const Simulation& world) {
  Bytes bytes = save_world(world);
  if (bytes.size() > max_world_size) throw std::length_error{"the world is larger than the limit of 16 MiB"};
  return {world.tick(), std::move(bytes)};
}

}  // namespace

RulesSimulation::RulesSimulation(RoomInfo info, std::shared_ptr<const Rules> rules, std::unique_ptr<Simulation> world,
                                 std::size_t log_memory)
    : RoomSimulation{std::move(info), {world->tick(), log_memory}},
      rules_{std::move(rules)},
      world_{std::move(world)},
      first_{keyframe_of(*world_)},
      latest_{first_} {}

RulesSimulation::RulesSimulation(RoomCopy& copy)
    : RoomSimulation{copy.info, std::move(*copy.log)},
      rules_{copy.rules},
      world_{std::move(copy.world)},
      first_{std::move(copy.first)},
      latest_{keyframe_of(*world_)},
      checkpoints_{latest_},
      estimated_size_{latest_.bytes.size()} {}

bool RulesSimulation::is_chat(ByteView command) const {
  return false_if_it_throws([&] { return rules_->is_chat(command); });
}

SeatLedger RulesSimulation::ledger(PlayerId player) const {
  const SeatLedger* found = world_->ledger(player);
  return found ? *found : SeatLedger{};
}

bool RulesSimulation::allows(PlayerId player, ByteView command) const {
  return estimated_size_ < nearly_full && world_->allows(player, command);
}

void RulesSimulation::step(FrameData& frame) {
  if (info_.hashes(tick())) frame.hash = add_checkpoint();
  for (const FrameData::Command& command : frame.commands) {
    if (command.payload) estimated_size_ += command.payload->size();
  }
  log_.append(frame);
  world_->step(frame, Certainty::confirmed);
  if (world_->traits().engine) latest();  // to roll back to, as its frames cannot be played again
}

std::uint32_t RulesSimulation::add_checkpoint() {
  checkpoints_.push_back(keyframe_of(*world_));
  if (checkpoints_.size() > checkpoints_kept) checkpoints_.pop_front();
  estimated_size_ = checkpoints_.back().bytes.size();
  return hash_keyframe(checkpoints_.back().bytes);
}

// A value outside its range is only noticed when the world is saved, so the fault may be some ticks old.
void RulesSimulation::roll_back() {
  if (world_->traits().engine) return world_->assign(*load_world(*rules_, info_, latest_.bytes));
  Keyframe good = checkpoints_.empty() ? first_ : checkpoints_.back();
  BitWriter frames;
  if (log_.reaches(good.tick)) log_.write_after(good.tick, frames);
  const std::unique_ptr<Simulation> retried = load_world(*rules_, info_, good.bytes);
  try {
    for_each_frame(frames.reader(), [&](const FrameData& frame) {
      retried->step(frame, Certainty::confirmed);
      good = keyframe_of(*retried);
    });
  } catch (...) {
    // The fault again, which has been reported.
  }
  world_->assign(*load_world(*rules_, info_, good.bytes));
}

std::unique_ptr<Simulation> RulesSimulation::belongings(PlayerId player) const {
  std::vector<EntityId> parts;
  world_->list_parts(parts);
  std::unique_ptr<Simulation> owned = rules_->make_world(info_.settings);
  for (const EntityId id : parts) {
    if (is_entity(id) && world_->presence(id).owner == player) owned->copy_part(id, *world_);
  }
  return owned;
}

const Keyframe* RulesSimulation::checkpoint_at(Tick tick) const {
  const auto found = std::ranges::find(checkpoints_, tick, &Keyframe::tick);
  return found == checkpoints_.end() ? nullptr : &*found;
}

const Keyframe& RulesSimulation::latest() {
  if (latest_.tick != world_->tick()) latest_ = keyframe_of(*world_);
  return latest_;
}

}  // namespace netcore::detail
