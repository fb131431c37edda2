#include "rules/bump.hpp"

#include <optional>
#include <vector>

namespace walk {
namespace {

constexpr Fixed shove_length = Fixed::ratio(3, 2);
constexpr Fixed gem_flight{2};
// Nobody who is further off now can have been in reach half a second ago.
constexpr Fixed rewind_range{10};

struct Hit {
  Dash dash;
  PlayerId victim;
  Walker* walker = nullptr;
};

// A dash at 10 Hz covers 1.5 tiles in a tick, so its middle is tried too.
bool meets(const Dash& dash, Vec2 target) {
  const Vec2 to = dash.walker->position;
  return is_ahead(target, dash.from, dash.walker->facing) &&
         (within(to, target, bump_reach) || within((dash.from + to) / Fixed{2}, target, bump_reach));
}

// A player who has dropped cannot dodge.
bool is_present(const World& world, PlayerId id) {
  const netcore::Player* player = world.player(id);
  return player != nullptr && player->connected;
}

std::optional<Hit> nearest_hit(World& world, const Dash& dash) {
  std::optional<Hit> nearest;
  Fixed least = Fixed::highest();
  for (auto& [id, entity] : world.entities()) {
    Walker* other = std::get_if<Walker>(&entity);
    if (other == nullptr || other == dash.walker) continue;
    const Vec2 way = other->position - dash.walker->position;
    if (abs(way.x) > rewind_range || abs(way.y) > rewind_range) continue;

    const std::optional<Walk::Entity> seen = dash.walker->rewinds ? world.as_seen_by(dash.player, id) : entity;
    if (!seen || !meets(dash, position_of(*seen)) || !is_present(world, id.spawner)) continue;
    const Fixed distance = length(position_of(*seen) - dash.from);
    if (distance >= least) continue;
    least = distance;
    nearest = {dash, id.spawner, other};
  }
  return nearest;
}

// It flies off to one side, so that both have to run for it.
void knock_gem_loose(World& world, const Dash& dash) {
  const Tile ahead = offset_of(dash.walker->facing);
  const int side = world.dice(walker_id(dash.player)).one_in(2) ? 1 : -1;
  Vec2 place = dash.walker->position;
  slide(place, dash.walker->facing, bump_reach / 2, map_of(world));
  slide(place, direction_of(-ahead.y * side, ahead.x * side), gem_flight, map_of(world));
  world.spawn(Gem{tile_at(place)});
}

}  // namespace

bool is_ahead(Vec2 place, Vec2 walker, Direction facing) {
  const Tile offset = offset_of(facing);
  return dot(place - walker, {Fixed{offset.x}, Fixed{offset.y}}) > Fixed{};
}

void bump(World& world, std::span<const Dash> dashes) {
  // All are judged before any is shoved, so that two who dash at each other both land.
  std::vector<Hit> hits;
  for (const Dash& dash : dashes) {
    if (const std::optional<Hit> hit = nearest_hit(world, dash)) hits.push_back(*hit);
  }
  for (const auto& [dash, victim, walker] : hits) {
    stop_dash(*dash.walker);
    slide(walker->position, dash.walker->facing, shove_length, map_of(world));
    world.emit(event::Bumped{dash.player, victim}, seen_at(dash.walker->position, dash.player));
    if (walker->score == 0 || is_between_rounds(world)) continue;
    --walker->score;
    knock_gem_loose(world, dash);
  }
}

}  // namespace walk
