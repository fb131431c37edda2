#pragma once

#include <deque>
#include <memory>

#include "server/room_simulation.hpp"
#include "transfer/room_copy.hpp"

namespace netcore::detail {

// Steps the room's world by the game's rules, and keeps keyframes of it.
class RulesSimulation final : public RoomSimulation {
 public:
  // Throws if the world cannot be saved.
  RulesSimulation(RoomInfo info, std::shared_ptr<const Rules> rules, std::unique_ptr<Simulation> world,
                  std::size_t log_memory);
  // Takes the copy's world and frames.
  explicit RulesSimulation(RoomCopy& copy);

  [[nodiscard]] const Simulation* world() const override { return world_.get(); }
  [[nodiscard]] const WorldCore& core() const override { return world_->core(); }
  [[nodiscard]] SeatLedger ledger(PlayerId player) const override;
  [[nodiscard]] Packed held_input(PlayerId player) const override { return world_->held_input(player); }

  [[nodiscard]] bool accepts(const Packed& input) const override { return rules_->valid(input); }
  [[nodiscard]] bool allows(PlayerId player, ByteView command) const override;
  [[nodiscard]] bool knows_chat() const override { return rules_->traits().is_chat; }
  [[nodiscard]] bool is_chat(ByteView command) const override;
  void step(FrameData& frame) override;
  void roll_back() override;
  void close() override { world_->stop_engine(); }
  [[nodiscard]] std::unique_ptr<Simulation> belongings(PlayerId player) const override;

  [[nodiscard]] const Keyframe& first() const override { return first_; }
  [[nodiscard]] const Keyframe* checkpoint_at(Tick tick) const override;
  const Keyframe& latest() override;
  [[nodiscard]] Tick latest_tick() const override { return tick(); }

 private:
  std::uint32_t add_checkpoint();

  std::shared_ptr<const Rules> rules_;
  std::unique_ptr<Simulation> world_;
  Keyframe first_;
  Keyframe latest_;
  std::deque<Keyframe> checkpoints_;
  std::size_t estimated_size_ = 0;  // of the last checkpoint and the commands since
};

}  // namespace netcore::detail
