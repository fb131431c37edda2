#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "state_sync/received_baseline.hpp"

namespace netcore::detail {

// A state client's world: the freshest that it has of each part.
//
// After a snapshot that was not complete, some parts are stale. Those keep moving as they did, and a child whose parent
// is missing is held back.
class ReplicaWorld {
 public:
  explicit ReplicaWorld(std::unique_ptr<Simulation> blank) : latest_{std::move(blank)} {}

  [[nodiscard]] const Simulation& world() const { return complete_ ? *latest_ : *patched_; }
  [[nodiscard]] WorldCore& core() { return latest_->core(); }
  [[nodiscard]] bool is_stale(EntityId id) const;
  [[nodiscard]] std::size_t stale_parts() const { return complete_ ? 0 : stale_parts_; }

  // Coasts to the tick and applies the updates, which are sorted by id. Then call one of the two below.
  void advance(Tick tick, const PartUpdates& snapshot);
  void confirm_all();
  // These are exact as well as those that were updated. They are sorted.
  void confirm(std::span<const EntityId> unchanged);

 private:
  struct Sample {
    Tick tick;
    Record fields;
  };

  struct Trail {
    EntityId id;
    Audience clearance = Audience::everyone;
    bool masked = false;
    bool moving = false;  // by more than `coast` explains, when it was last exact
    Tick exact_at;
    std::array<Sample, 3> samples;  // newest first
  };

  class Extrapolation;

  void coast(std::int64_t ticks);
  void remove(const PartUpdates& snapshot);
  void extrapolate(const Trail& trail);

  std::unique_ptr<Simulation> latest_;
  std::unique_ptr<Simulation> patched_;  // the same, with its stale parts dealt with
  std::vector<Trail> trails_;            // one for each part that was sent, by id
  bool complete_ = true;
  Tick complete_at_;
  std::size_t stale_parts_ = 0;
  Record fields_;
};

}  // namespace netcore::detail
