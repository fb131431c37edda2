#include "rules/chaser.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

namespace walk {
namespace {

// In tiles. People see twice as far, which is how they win.
constexpr int chasing_range = 6;
constexpr netcore::Duration rest_between_bumps = std::chrono::seconds{6};
constexpr netcore::Duration aiming_time = std::chrono::milliseconds{150};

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
    if (steps >= least || !is_in_plain_view(map_of(world), from, gem->tile)) continue;
    nearest = gem->tile;
    least = steps;
  }
  return nearest;
}

// The way to someone with gems whom a dash would reach.
std::optional<Direction> way_to_prey(const World& world, const Walker& walker) {
  for (const auto& [id, entity] : world.entities()) {
    const auto* other = std::get_if<Walker>(&entity);
    if (other == nullptr || other == &walker || other->score == 0) continue;
    const Tile from = tile_at(walker.position);
    const Tile to = tile_at(other->position);
    const Tile way{std::abs(to.x - from.x), std::abs(to.y - from.y)};
    const bool in_line = (way.x == 0) != (way.y == 0) || (way.x == way.y && way.x > 0);
    if (in_line && within(walker.position, other->position, Fixed{dash_length}) &&
        is_in_plain_view(map_of(world), from, to)) {
      return direction_of(to.x - from.x, to.y - from.y);
    }
  }
  return std::nullopt;
}

}  // namespace

Walk::Input Chaser::input_at(netcore::Duration elapsed, const World* world, PlayerId player) {
  const Walk::Input& wandering = wanderer_.input_at(elapsed);
  const bool would_dash = std::exchange(wanderers_dash_, wandering.dash) != wandering.dash;
  const Walker* walker = world != nullptr ? find_walker(*world, player) : nullptr;
  if (walker != nullptr && elapsed >= next_bump_ && !is_between_rounds(*world)) {
    if (const std::optional<Direction> way = way_to_prey(*world, *walker)) {
      next_bump_ = elapsed + rest_between_bumps;
      course_ = *way;
      dash_.press();
    }
  }
  // The course is held until the press has reached a tick.
  if (elapsed < next_bump_ - rest_between_bumps + aiming_time) return {course_, dash_};

  const Tile here = walker != nullptr ? tile_at(walker->position) : Tile{};
  if (const std::optional<Tile> gem = walker != nullptr ? nearest_gem(*world, here) : std::nullopt) {
    const Vec2 way = centre_of(step_toward(here, *gem)) - walker->position;
    return {direction_of(heading(way.x), heading(way.y)), dash_};
  }
  if (would_dash) dash_.press();
  return {wandering.move, dash_};
}

}  // namespace walk
