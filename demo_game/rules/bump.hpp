// A dash that meets another walker stops there, shoves them, and knocks one of their gems loose.
#pragma once

#include <span>

#include "rules/walk.hpp"

namespace walk {

/// Between two centres, in tiles. Two bodies touch at 0.625, and the rest is for the two ticks by which a dasher's
/// picture can differ from the one at their press.
inline constexpr Fixed bump_reach = Fixed::ratio(9, 8);

/// One tick of a dash, which ended where that walker is now.
struct Dash {
  PlayerId player;
  Walker* walker = nullptr;
  Vec2 from;
};

/// Whether a place lies before a walker, and not beside or behind it.
bool is_ahead(Vec2 place, Vec2 walker, Direction facing);

/// Call it once all have moved.
void bump(World& world, std::span<const Dash> dashes);

}  // namespace walk
