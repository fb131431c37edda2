#pragma once

#include <memory>
#include <optional>

#include "frame_sync/frame_log.hpp"
#include "record/outbox.hpp"
#include "transfer/room_state.hpp"

namespace netcore::detail {

// Another server's room, kept current tick by tick, so that it can go on here at once.
class RoomCopy {
 public:
  // `own_rules` is null for a relay room.
  RoomCopy(RoomInfo room, std::shared_ptr<const Rules> own_rules, std::size_t log_memory)
      : info{std::move(room)}, rules{std::move(own_rules)}, log_memory_{log_memory} {}

  // Throws, with the cause, if the message cannot be read or leads to another world than the sender's.
  void apply(fleet::Body& message);
  [[nodiscard]] bool is_whole() const { return state.has_value(); }
  [[nodiscard]] bool is_sealed() const { return sealed_; }

  RoomInfo info;
  std::shared_ptr<const Rules> rules;
  Keyframe first;
  std::optional<FrameLog> log;
  std::unique_ptr<Simulation> world;
  Keyframe relay_keyframe;
  std::optional<RoomState> state;
  Outbox outbox;

 private:
  void take(fleet::History& history);
  void take(fleet::Frames& frames);
  void take(fleet::World& latest);
  void take(fleet::Step& step);
  void take(RoomState& latest);
  void take(fleet::Seal& seal);
  void expect_hash(std::uint32_t hash) const;

  std::size_t log_memory_;
  bool sealed_ = false;
  FrameData frame_;
};

}  // namespace netcore::detail
