#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "netcore/detail/simulation.hpp"
#include "wire/bits.hpp"
#include "wire/record.hpp"

namespace netcore::detail {

// The entities that could be hit on one tick, sorted by id. Their fields lie in one run of memory, as a room makes one
// of these on each tick and reads ten for each hash.
class TargetList {
 public:
  // What tells whether an entity teleports in the next tick. It is not saved.
  struct Place {
    std::optional<std::uint64_t> teleports;  // all its counts in one; none if it has no such field
    double x = 0;
    double y = 0;
    double z = 0;
  };

  struct Target {
    EntityId id;
    std::uint32_t first_field = 0;
    std::uint32_t fields = 0;
    Place place;
  };

  // `before` is that of an earlier tick, or null. Here it only tells how much memory will be needed.
  TargetList(const Simulation& world, const TargetList* before);
  // Throws DecodeError.
  TargetList(BitReader& in, const TargetList* before);
  // Each field is written as its change since `before`, so one that stays takes a bit.
  void write(BitWriter& out, const TargetList* before) const;

  [[nodiscard]] Tick tick() const { return tick_; }
  [[nodiscard]] std::span<const Target> targets() const { return targets_; }
  [[nodiscard]] const Target* find(EntityId id) const;
  [[nodiscard]] std::span<const std::int64_t> fields_of(const Target& target) const {
    return std::span{fields_}.subspan(target.first_field, target.fields);
  }

 private:
  Tick tick_;
  std::vector<Target> targets_;
  Record fields_;
};

// Whether a target of the tick before has marked a teleport since, or moved further than `snap_distance`.
bool has_jumped(const TargetList::Target& target, const Simulation& world);

}  // namespace netcore::detail
