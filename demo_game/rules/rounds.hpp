// The referee's clock: rounds, their winners, and what happens between them.
#pragma once

#include "rules/walk.hpp"

namespace walk {

/// The host's order, or a player's. One from the wrong side changes nothing.
void obey(World& world, PlayerId from, const Order& order);
/// One tick, after the frame's orders.
void keep_time(World& world, const Frame& frame);

}  // namespace walk
