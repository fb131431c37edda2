// What a tick did to a world: the parts that it changed, and its events. The journal of a game with an Engine stores
// this beside each frame, as playing the frame again would give another result.
#pragma once

#include <map>
#include <vector>

#include "netcore/detail/simulation.hpp"
#include "wire/bits.hpp"

namespace netcore::detail {

class OutcomeWriter {
 public:
  explicit OutcomeWriter(const Simulation& start);

  // Call after each step.
  void write(BitWriter& out, const Simulation& world);

 private:
  std::map<EntityId, Bytes> packed_;  // each part as it was last written
  std::vector<EntityId> parts_;
  BitWriter part_;
};

// Takes the place of `world.step(frame)`, and runs none of the rules. Throws DecodeError.
void play_outcome(BitReader& in, const FrameData& frame, Simulation& world);

}  // namespace netcore::detail
