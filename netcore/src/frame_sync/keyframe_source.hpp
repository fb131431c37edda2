#pragma once

#include "netcore/types.hpp"

namespace netcore::detail {

struct Keyframe {
  Tick tick;
  Bytes bytes;  // empty for a room's first world, which each client can make for itself

  template <class Archive>
  void serialize(Archive& archive) {
    archive(tick, bytes);
  }
};

// The saved worlds that a room's frame feeds can start from.
class KeyframeSource {
 public:
  [[nodiscard]] virtual const Keyframe& first() const = 0;
  // The world that a recent hash was taken of, so that a client which disagrees can see where. Null if it is not kept.
  [[nodiscard]] virtual const Keyframe* checkpoint_at(Tick tick) const = 0;
  // This may have to save the world, while its tick is free.
  virtual const Keyframe& latest() = 0;
  [[nodiscard]] virtual Tick latest_tick() const = 0;

 protected:
  ~KeyframeSource() = default;
};

}  // namespace netcore::detail
