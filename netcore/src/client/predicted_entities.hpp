// Which entities a client draws in the predicted present. It draws the rest in the confirmed past.
#pragma once

#include <algorithm>

#include "client/local_seats.hpp"

namespace netcore::detail {

// By the game's `predicts`, for any of the seats.
inline bool is_chosen(const Simulation& world, const LocalSeats& seats, EntityId id) {
  return world.traits().predicts &&
         std::ranges::any_of(seats.players(), [&](PlayerId player) { return world.predicts(player, id); });
}

inline bool is_predicted(const Simulation& world, const LocalSeats& seats, EntityId id) {
  return seats.is_mine(world.presence(id).owner) || is_chosen(world, seats, id);
}

}  // namespace netcore::detail
