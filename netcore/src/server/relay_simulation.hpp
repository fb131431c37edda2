#pragma once

#include <map>
#include <optional>
#include <vector>

#include "netcore/server_options.hpp"
#include "server/hash_ballot.hpp"
#include "server/keyframe_collector.hpp"
#include "transfer/room_copy.hpp"

namespace netcore::detail {

// Logs frames for a game that only the clients know. What it needs of their world, it learns from their majority.
class RelaySimulation final : public RoomSimulation {
 public:
  // `keyframe` is the last one that a room which resumes had stored.
  RelaySimulation(RoomInfo info, const Limits& limits, std::optional<Keyframe> keyframe = {});
  // Takes the copy's frames.
  RelaySimulation(RoomCopy& copy, const Limits& limits);

  // For a room that resumes: each frame of its journal, from the first.
  void restore(const FrameData& frame);

  [[nodiscard]] const Simulation* world() const override { return nullptr; }
  [[nodiscard]] const WorldCore& core() const override { return core_; }
  [[nodiscard]] SeatLedger ledger(PlayerId player) const override { return seats_.at(player).ledger; }
  [[nodiscard]] Packed held_input(PlayerId player) const override { return seats_.at(player).held; }

  [[nodiscard]] bool accepts(const Packed& /*input*/) const override { return true; }
  [[nodiscard]] bool allows(PlayerId /*player*/, ByteView /*command*/) const override { return true; }
  void step(FrameData& frame) override;

  void receive(const Witness& from, const msg::WorldReport& report) override;
  std::vector<Outgoing> take_outgoing() override;
  [[nodiscard]] const Keyframe* keyframe_to_store() const override;

  [[nodiscard]] const Keyframe& first() const override { return first_; }
  [[nodiscard]] const Keyframe* checkpoint_at(Tick /*tick*/) const override { return nullptr; }
  const Keyframe& latest() override { return latest_; }
  [[nodiscard]] Tick latest_tick() const override { return latest_.tick; }

 private:
  struct SeatRecord {
    SeatLedger ledger;
    Packed held;
  };

  void follow(const FrameData& frame);
  void keep_frames_since_keyframe();
  void collect_keyframe();

  std::size_t log_memory_;
  KeyframeCollector::Bounds bounds_;
  WorldCore core_;  // only its roster
  std::map<PlayerId, SeatRecord> seats_;
  HashBallot ballot_;

  Keyframe first_;
  Keyframe latest_;
  std::optional<KeyframeCollector> collector_;
  std::vector<Outgoing> outgoing_;
};

}  // namespace netcore::detail
