#pragma once

#include <cstdint>
#include <deque>

#include "netcore/detail/simulation.hpp"

namespace netcore::detail {

// The saved worlds that a room's frame feeds can start from.
class Keyframes {
 public:
  struct Keyframe {
    Tick tick;
    Bytes bytes;
  };

  // It keeps a reference to the room's world, and saves that as the first.
  explicit Keyframes(const Simulation& world);

  // Saves the world and returns its hash. A client that disagrees can ask for that very world for a few seconds.
  std::uint32_t checkpoint();

  [[nodiscard]] const Keyframe& first() const { return first_; }
  [[nodiscard]] const Keyframe* checkpoint_at(Tick tick) const;
  const Keyframe& current();

 private:
  const Simulation* world_;
  Keyframe first_;
  Keyframe current_;
  std::deque<Keyframe> checkpoints_;
};

}  // namespace netcore::detail
