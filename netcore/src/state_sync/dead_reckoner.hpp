#pragma once

#include <memory>

#include "netcore/detail/simulation.hpp"
#include "wire/bits.hpp"
#include "wire/record.hpp"

namespace netcore::detail {

void flatten(const Simulation& world, EntityId id, Record& fields);

// Runs the game's `coast` on one entity's fields, apart from its world.
//
// Most surprises are turns: a player's input sets a field or two, and the entity coasts on from there. Those fields and
// their tick are much shorter than the positions that follow from them.
class DeadReckoner {
 public:
  // Any world of the room will do.
  explicit DeadReckoner(const Simulation& world);

  void coast(Record& fields, std::int64_t ticks);

  // Writes a delta that, applied to `before` and coasted for a tick, gives `after`. False if it finds none.
  bool write_turn(const Record& before, const Record& after, BitWriter& out);
  // Coasts an entity of `from` to the tick before its turn, applies such a delta, and coasts on to the tick of `to`.
  // Throws DecodeError.
  void read_turn(BitReader& in, EntityId id, Tick turned_at, const Simulation& from, Simulation& to);

 private:
  void load(const Record& fields);

  std::unique_ptr<Simulation> bench_;
  EntityId benched_{{}, 1};  // the only entity there
  Record old_course_;
  Record new_course_;
  Record turned_;
};

}  // namespace netcore::detail
