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
  PlayerId player;
  PlayerId victim;
  Vec2 seen;
};

// A dash at 10 Hz covers 1.5 tiles in a tick, so its middle is tried too.
bool meets(Vec2 from, const Walker& dasher, Vec2 target) {
  const Vec2 halfway = (from + dasher.position) / Fixed{2};
  return is_ahead(target, from, dasher.facing) &&
         (within(dasher.position, target, bump_reach) || within(halfway, target, bump_reach));
}

std::optional<Vec2> place_as_seen(const World& world, PlayerId player, const Walker& dasher, PlayerId other) {
  if (!dasher.rewinds) return find_walker(world, other)->position;
  const std::optional<Walk::Entity> seen = world.as_seen_by(player, walker_id(other));
  return seen ? std::optional{position_of(*seen)} : std::nullopt;
}

// The nearest. A player who has dropped cannot dodge, and is left alone.
std::optional<Hit> first_hit(const World& world, const Dash& dash) {
  const Walker& dasher = *find_walker(world, dash.player);
  std::optional<Hit> first;
  for (const auto& [id, entity] : world.entities()) {
    const Walker* other = std::get_if<Walker>(&entity);
    if (other == nullptr || other == &dasher) continue;
    const Vec2 way = other->position - dasher.position;
    if (abs(way.x) > rewind_range || abs(way.y) > rewind_range) continue;

    const std::optional<Vec2> seen = place_as_seen(world, dash.player, dasher, id.spawner);
    if (!seen || !meets(dash.from, dasher, *seen)) continue;
    const netcore::Player* victim = world.player(id.spawner);
    if (victim == nullptr || !victim->connected) continue;
    if (!first || length(*seen - dash.from) < length(first->seen - dash.from)) first = {dash.player, id.spawner, *seen};
  }
  return first;
}

// It flies off to one side, so that both have to run for it.
void knock_gem_loose(World& world, PlayerId dasher, Direction course) {
  const Tile ahead = offset_of(course);
  const int side = world.dice(walker_id(dasher)).one_in(2) ? 1 : -1;
  Vec2 place = find_walker(world, dasher)->position;
  slide(place, course, bump_reach / 2, map_of(world));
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
    if (const std::optional<Hit> hit = first_hit(world, dash)) hits.push_back(*hit);
  }
  for (const Hit& hit : hits) {
    Walker& dasher = *find_walker(world, hit.player);
    Walker& victim = *find_walker(world, hit.victim);
    stop_dash(dasher);
    slide(victim.position, dasher.facing, shove_length, map_of(world));
    world.emit(event::Bumped{hit.player, hit.victim}, seen_at(dasher.position, hit.player));
    if (victim.score == 0 || is_between_rounds(world)) continue;
    --victim.score;
    knock_gem_loose(world, hit.player, dasher.facing);
  }
}

}  // namespace walk
