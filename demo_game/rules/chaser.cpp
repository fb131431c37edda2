#include "rules/chaser.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

namespace walk {
namespace {

// In tiles. People see twice as far, which is how they win.
constexpr int chasing_range = 6;

Tile step_toward(Tile from, Tile to) {
  const Tile offset = offset_of(direction_of(to.x - from.x, to.y - from.y));
  return {from.x + offset.x, from.y + offset.y};
}

// Any further from a tile's middle, a walker would catch on the corner of a wall.
int heading(Fixed distance) {
  constexpr Fixed leeway = Fixed::ratio(1, 2) - walker_radius;
  return static_cast<int>(distance > leeway) - static_cast<int>(distance < -leeway);
}

bool is_in_plain_view(const Map& map, Tile from, Tile to) {
  while (from != to) {
    const Tile next = step_toward(from, to);
    if (map.is_wall(next) || map.is_wall({from.x, next.y}) || map.is_wall({next.x, from.y})) return false;
    from = next;
  }
  return true;
}

std::optional<Tile> nearest_gem(const World& world, Tile from) {
  std::optional<Tile> nearest;
  int least = chasing_range + 1;
  for (const auto& [id, entity] : world.entities()) {
    const auto* gem = std::get_if<Gem>(&entity);
    if (gem == nullptr) continue;
    const int steps = std::max(std::abs(gem->tile.x - from.x), std::abs(gem->tile.y - from.y));
    if (steps >= least || !is_in_plain_view(world.settings().map, from, gem->tile)) continue;
    nearest = gem->tile;
    least = steps;
  }
  return nearest;
}

}  // namespace

Walk::Input Chaser::input_at(netcore::Duration elapsed, const World* world, PlayerId player) {
  const Walk::Input& wandering = wanderer_.input_at(elapsed);
  const bool would_dash = std::exchange(wanderers_dash_, wandering.dash) != wandering.dash;
  const Walker* walker = world != nullptr ? find_walker(*world, player) : nullptr;
  const Tile here = walker != nullptr ? tile_at(walker->position) : Tile{};
  if (const std::optional<Tile> gem = walker != nullptr ? nearest_gem(*world, here) : std::nullopt) {
    const Vec2 way = centre_of(step_toward(here, *gem)) - walker->position;
    return {direction_of(heading(way.x), heading(way.y)), dash_};
  }
  if (would_dash) dash_.press();
  return {wandering.move, dash_};
}

}  // namespace walk
