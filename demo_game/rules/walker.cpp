#include "rules/walker.hpp"

#include <algorithm>

namespace walk {
namespace {

constexpr Fixed diagonal_share = Fixed::from_raw(46'341);  // 1 / sqrt(2)

constexpr int sign_of(int value) { return value < 0 ? -1 : static_cast<int>(value > 0); }

// The first and the last tile that a walker covers on one axis. One that only touches a wall does not cover it.
int first_covered(Fixed centre) { return (centre - walker_radius).floor(); }
int last_covered(Fixed centre) { return (centre + walker_radius - Fixed::from_raw(1)).floor(); }

// Moves on one axis, up to the first wall. Each line of tiles on the way is tried, so no speed jumps over one.
template <class IsWall>
Fixed sweep(Fixed along, Fixed across, Fixed distance, IsWall is_wall) {
  const Fixed goal = along + distance;
  const auto blocked = [&](int line) {
    return is_wall(line, first_covered(across)) || is_wall(line, last_covered(across));
  };
  for (int line = last_covered(along) + 1; line <= last_covered(goal); ++line) {
    if (blocked(line)) return Fixed{line} - walker_radius;
  }
  for (int line = first_covered(along) - 1; line >= first_covered(goal); --line) {
    if (blocked(line)) return Fixed{line + 1} + walker_radius;
  }
  return goal;
}

}  // namespace

// One axis after the other, so a wall that stops one leaves the other free.
void slide(Vec2& position, Direction direction, Fixed distance, const Map& map) {
  const Tile offset = offset_of(direction);
  if (offset.x != 0 && offset.y != 0) distance *= diagonal_share;
  if (offset.x != 0) {
    position.x = sweep(position.x, position.y, distance * offset.x, [&](int x, int y) { return map.is_wall({x, y}); });
  }
  if (offset.y != 0) {
    position.y = sweep(position.y, position.x, distance * offset.y, [&](int y, int x) { return map.is_wall({x, y}); });
  }
}

Direction direction_of(int x, int y) {
  using enum Direction;
  constexpr std::array grid{north_west, north, north_east, west, none, east, south_west, south, south_east};
  const int cell = 3 * (sign_of(y) + 1) + sign_of(x) + 1;
  return grid[static_cast<std::size_t>(cell)];
}

void steer(Walker& walker, Direction direction) {
  if (walker.dashing()) return;
  walker.walking = direction != Direction::none;
  if (walker.walking) walker.facing = direction;
}

bool start_dash(Walker& walker) {
  if (walker.cooldown > 0) return false;
  walker.cooldown = walker.cooldown_ticks();
  return true;
}

void stop_dash(Walker& walker) {
  walker.cooldown = std::min(walker.cooldown, walker.cooldown_ticks() - walker.dash_ticks());
}

void advance(Walker& walker, const Map& map) {
  if (walker.dashing()) {
    slide(walker.position, walker.facing, Fixed::ratio(dash_length, walker.dash_ticks()), map);
  } else if (walker.walking) {
    slide(walker.position, walker.facing, Fixed::ratio(walking_speed, walker.tick_rate), map);
  }
  if (walker.cooldown > 0) --walker.cooldown;
}

}  // namespace walk
