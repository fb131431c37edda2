#include "transfer/room_copy.hpp"

#include <stdexcept>
#include <utility>

#include "frame_sync/frame_codec.hpp"
#include "record/outcome.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {

void RoomCopy::apply(fleet::Body& message) {
  if (sealed_ || (!log && !std::holds_alternative<fleet::History>(message))) {
    fail_to_decode("a part of the room came out of order");
  }
  std::visit(
      [this](auto& part) {
        if constexpr (requires { this->take(part); }) this->take(part);
      },
      message);
}

void RoomCopy::take(fleet::History& history) {
  first = std::move(history.first);
  log.emplace(first.tick, log_memory_);
  // A relay room's frames are all that it has.
  if (!rules) log->keep_after(first.tick, SIZE_MAX);
  world.reset();
  state.reset();
}

void RoomCopy::take(fleet::Frames& frames) {
  BitReader in{frames.bits};
  for (std::uint32_t left = frames.count; left > 0; --left) {
    read_frame(in, frame_);
    log->append(frame_);
  }
}

void RoomCopy::take(fleet::World& latest) {
  if (!rules) {
    relay_keyframe = std::move(latest.keyframe);
    return;
  }
  world = load_world(*rules, info, latest.keyframe.bytes);
  if (world->tick() != log->newest()) fail_to_decode("the room's frames do not lead to its world");
}

void RoomCopy::take(fleet::Step& step) {
  if (!state) fail_to_decode("a part of the room came out of order");
  BitReader in{step.frame};
  read_frame(in, frame_);
  log->append(frame_);
  if (!step.outbox_changes.empty()) outbox.apply(step.outbox_changes);
  if (!world) return;
  if (frame_.hash) expect_hash(*frame_.hash);
  in.read_flag() ? play_outcome(in, frame_, *world) : world->step(frame_, Certainty::confirmed);
}

void RoomCopy::take(RoomState& latest) {
  if (rules && !world) fail_to_decode("a part of the room came out of order");
  outbox = {};
  if (!latest.outbox.empty()) outbox.apply(std::exchange(latest.outbox, {}));
  state = std::move(latest);
}

void RoomCopy::take(fleet::Seal& seal) {
  if (!state || seal.tick != log->newest()) fail_to_decode("a part of the room is missing");
  if (world) expect_hash(seal.hash);
  sealed_ = true;
}

void RoomCopy::expect_hash(std::uint32_t hash) const {
  if (hash_world(*world) == hash) return;
  throw std::runtime_error{"the two servers' worlds differ at tick " + std::to_string(world->tick().value) +
                           ": they have other rules under one version, or rules that are not deterministic"};
}

}  // namespace netcore::detail
