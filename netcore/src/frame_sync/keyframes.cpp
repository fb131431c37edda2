#include "frame_sync/keyframes.hpp"

#include <algorithm>
#include <stdexcept>

#include "world/keyframe.hpp"

namespace netcore::detail {
namespace {

constexpr std::size_t checkpoints_kept = 6;

Keyframes::Keyframe save(const Simulation& world) {
  Bytes bytes = save_world(world);
  if (bytes.size() > max_world_size) throw std::length_error{"the world is larger than the limit of 16 MiB"};
  return {world.tick(), std::move(bytes)};
}

}  // namespace

Keyframes::Keyframes(const Simulation& world) : world_{&world}, first_{save(world)}, current_{first_} {}

std::uint32_t Keyframes::checkpoint() {
  if (checkpoints_.size() == checkpoints_kept) checkpoints_.pop_front();
  checkpoints_.push_back(save(*world_));
  return hash_keyframe(checkpoints_.back().bytes);
}

const Keyframes::Keyframe* Keyframes::checkpoint_at(Tick tick) const {
  const auto found = std::ranges::find(checkpoints_, tick, &Keyframe::tick);
  return found == checkpoints_.end() ? nullptr : &*found;
}

const Keyframes::Keyframe& Keyframes::current() {
  if (current_.tick != world_->tick()) current_ = save(*world_);
  return current_;
}

}  // namespace netcore::detail
