#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "netcore/detail/simulation.hpp"
#include "wire/bits.hpp"
#include "wire/view_time.hpp"
#include "world/target_list.hpp"

namespace netcore::detail {

// The last ticks of the entities that can be hit, and how far back each player sees them. It is part of the world, so
// keyframes and hashes cover it. Copies of a world share one until either is stepped.
class HitHistory {
 public:
  // Before a world changes, and when its tick is done. They do nothing in a game without `can_be_hit`.
  static void begin_tick(Simulation& world, const FrameData& frame);
  static void end_tick(Simulation& world);
  // For a world that came as a snapshot: it goes on from the history of the world before it.
  static void carry_over(const Simulation& before, Simulation& after);

  // During a tick. `entity` holds the entity as it is now, and gets it as the player saw
  // it. False if it has spawned, died or teleported since. `spare` is another value of its type.
  [[nodiscard]] bool rewind(const Simulation& world, PlayerId player, EntityId id, Slot entity, Slot spare) const;

  // It takes at least a byte.
  void write(BitWriter& out) const;
  // Throws DecodeError.
  static std::shared_ptr<HitHistory> read(BitReader& in, Tick now);

 private:
  // The world's own, to change.
  static HitHistory& of(Simulation& world);

  void remember(const Simulation& world);
  void forget_what_ended(const Simulation& world);
  [[nodiscard]] bool lives_on(const Simulation& world, EntityId id) const;

  std::vector<std::shared_ptr<const TargetList>> ticks_;  // oldest first; a state client's have gaps
  Table<Tick> lives_;                                     // since when each could be hit, with no break and no teleport
  Table<std::uint32_t> lags_;                             // by `seat_part`
};

}  // namespace netcore::detail
