#pragma once

#include <memory>

#include "state_sync/part_fields.hpp"
#include "wire/bits.hpp"

namespace netcore::detail {

// Runs the game's `coast` on one entity's fields, apart from its world.
//
// Most surprises are turns: a player's input sets a field or two, and the entity coasts on from there. Those fields and
// their tick are much shorter than the positions that follow from them.
class DeadReckoner {
 public:
  // Any world of the room will do.
  explicit DeadReckoner(const Simulation& world);

  // Fields that the clearance does not cover start each tick as a new entity's. So coasting ends the same way from
  // whichever tick a client starts it.
  void coast(Record& fields, std::int64_t ticks, Audience clearance);
  [[nodiscard]] bool sends_turns() const { return bench_->sends_turns(); }
  // Writes a delta that, applied to `before` and coasted for a tick, gives `after`. False if it finds none.
  bool write_turn(const Record& before, const Record& after, Audience clearance, BitWriter& out);
  // Lets a source give all the fields of a part like this one. Throws DecodeError.
  void read(EntityId like, FieldSource& source);
  // Call straight after `read`.
  void save_read(EntityId like, FieldSink& sink) const;

 private:
  std::unique_ptr<Simulation> bench_;  // a world of one entity
  Record old_course_;
  Record new_course_;
  Record turned_;
};

}  // namespace netcore::detail
