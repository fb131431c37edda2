#include "client/extrapolator.hpp"

#include <algorithm>
#include <cmath>

#include "client/predicted_entities.hpp"
#include "state_sync/part_fields.hpp"
#include "world/copy_into.hpp"

namespace netcore::detail {
namespace {

constexpr std::int64_t longest_trial = 8;  // in ticks

}  // namespace

void Extrapolator::study(const Simulation* oldest, const Simulation* older, const Simulation& newest) {
  find_others(newest);
  if (others_.empty()) return;
  if (newest.can_coast()) {
    // What stood still goes on doing so: `coast` knows nothing of a pause.
    for (Other& other : others_) {
      if (!older || !is_same(other.id, *older, newest)) other.course = Course::coast;
    }
  } else if (older) {
    leave_to_step(*older, newest);
    if (!oldest) return;
    for (Other& other : others_) find_drift(*oldest, *older, newest, other);
  }
}

// A ball or a crate that the game chooses to predict needs `step`, whoever owns it just now.
void Extrapolator::find_others(const Simulation& world) {
  others_.clear();
  world.list_parts(parts_);
  for (const EntityId id : parts_) {
    const PlayerId owner = is_entity(id) ? world.presence(id).owner.value_or(PlayerId{}) : PlayerId{};
    if (owner && !seats_->is_mine(owner) && (id.spawner || !is_chosen(world, *seats_, id))) others_.push_back({id});
  }
}

// `step` keeps what it has just moved rightly without an input, such as a bullet.
void Extrapolator::leave_to_step(const Simulation& older, const Simulation& newest) {
  if (newest.tick() - older.tick() > longest_trial) return;
  copy_into(trial_, older);
  while (trial_->tick() < newest.tick()) trial_->step({}, Certainty::predicted);
  std::erase_if(others_, [&](const Other& other) { return is_same(other.id, *trial_, newest); });
}

// Each number goes on at the lesser of its last two speeds, so a jump or a stop sets nothing moving.
void Extrapolator::find_drift(const Simulation& oldest, const Simulation& older, const Simulation& newest,
                              Other& other) {
  if (!oldest.has_part(other.id) || !older.has_part(other.id)) return;
  oldest_pose_.read(oldest, other.id);
  older_pose_.read(older, other.id);
  pose_.read(newest, other.id);
  if (!pose_.continues(older_pose_) || !older_pose_.continues(oldest_pose_)) return;

  other.speed.assign(pose_.size(), 0);
  older_speed_ = other.speed;
  pose_.add_way_from(older_pose_, 1 / static_cast<double>(newest.tick() - older.tick()), other.speed);
  older_pose_.add_way_from(oldest_pose_, 1 / static_cast<double>(older.tick() - oldest.tick()), older_speed_);
  for (std::size_t at = 0; at < pose_.size(); ++at) {
    double& speed = other.speed[at];
    speed =
        speed * older_speed_[at] > 0 ? std::copysign(std::min(std::abs(speed), std::abs(older_speed_[at])), speed) : 0;
    if (speed != 0) other.course = Course::drift;
  }
}

void Extrapolator::move_on(const Simulation& before, Simulation& world) {
  if (std::ranges::count(others_, Course::coast, &Other::course) > 0) {
    copy_into(trial_, before);
    trial_->coast(1);
  }
  for (const Other& other : others_) {
    // This client may have taken it, in its prediction.
    if (!before.has_part(other.id) || !world.has_part(other.id) || seats_->is_mine(world.presence(other.id).owner)) {
      continue;
    }
    if (other.course == Course::drift) {
      drift(other, before, world);
    } else {
      world.copy_part(other.id, other.course == Course::coast ? *trial_ : before);
    }
  }
}

void Extrapolator::drift(const Other& other, const Simulation& before, Simulation& world) {
  pose_.read(before, other.id);
  if (pose_.size() == other.speed.size()) pose_.move_by(other.speed);
  try {
    pose_.write(world, other.id);
  } catch (const DecodeError&) {
    world.copy_part(other.id, before);  // The game refuses the guess.
  }
}

bool Extrapolator::is_same(EntityId id, const Simulation& one, const Simulation& other) {
  if (!one.has_part(id)) return false;
  if (one.surely_same(id, other)) return true;
  flatten(one, id, fields_);
  flatten(other, id, other_fields_);
  return fields_ == other_fields_;
}

}  // namespace netcore::detail
