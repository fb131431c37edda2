#include "truth.hpp"

#include <algorithm>

#include "state_sync/dead_reckoner.hpp"
#include "world/diff.hpp"

namespace netcore::detail {
namespace {

constexpr std::size_t remembered_ticks = 256;
// Sight is worked out here a second time, the plain way, so that a fault in the server's grid cannot hide itself.
constexpr double furthest_sight = 1.15;
constexpr double rounding = 1e-9;

std::size_t slot_of(Tick tick) { return static_cast<std::size_t>(tick.value) % remembered_ticks; }

std::string name_of(EntityId part) {
  if (part == shared_part) return "shared";
  const std::string player = std::to_string(part.spawner.value);
  return is_entity(part) ? "entity " + player + '.' + std::to_string(part.serial) : "seat " + player;
}

std::string first_of(const std::vector<Difference>& differences) {
  return differences.empty() ? "the worlds differ" : to_string(differences.front());
}

bool owns(std::span<const PlayerId> players, const Presence& thing) {
  return thing.owner && std::ranges::count(players, *thing.owner) > 0;
}

}  // namespace

void Truth::record(const Simulation& world) {
  ring_.resize(remembered_ticks);
  std::unique_ptr<Simulation>& slot = ring_[slot_of(world.tick())];
  if (slot && slot->tick() >= world.tick()) return;
  if (slot) {
    slot->assign(world);
  } else {
    slot = world.clone();
  }
  newest_ = std::max(newest_, world.tick());
}

const Simulation* Truth::at(Tick tick) const {
  const Simulation* world = ring_.empty() ? nullptr : ring_[slot_of(tick)].get();
  return world && world->tick() == tick ? world : nullptr;
}

bool same_roster(const Simulation& world, const Simulation& truth) {
  return std::ranges::equal(world.core().roster.players(), truth.core().roster.players());
}

std::string WorldJudge::judge_whole(const Simulation& world, const Simulation& truth) {
  world.list_parts(parts_);
  truth.list_parts(true_parts_);
  const bool same = parts_ == true_parts_ && same_roster(world, truth) &&
                    world.core().referee_seed == truth.core().referee_seed &&
                    world.core().last_player == truth.core().last_player &&
                    std::ranges::all_of(parts_, [&](EntityId part) { return same_part(part, world, truth); });
  return same ? "" : first_of(diff_worlds(world, truth));
}

std::string WorldJudge::judge_sight(const Simulation& world, const Simulation& truth, const AnyClient& client) {
  world.list_parts(parts_);
  truth.list_parts(true_parts_);
  for (const EntityId part : parts_) {
    if (client.is_stale(part)) continue;
    if (!std::ranges::binary_search(true_parts_, part)) return name_of(part) + " is a ghost";
    if (!same_part(part, world, truth)) return first_of(diff_part(part, world, truth));
  }

  // Whose sight a spectator has on this tick is the server's choice.
  const std::span<const PlayerId> players = client.players();
  if (players.empty()) return "";
  presences_.clear();
  for (const EntityId part : true_parts_) presences_.push_back(truth.presence(part));
  find_eyes(players);
  for (std::size_t index = 0; index < true_parts_.size(); ++index) {
    const EntityId part = true_parts_[index];
    const Sight sight = sight_of(presences_[index], players);
    const bool held = std::ranges::binary_search(parts_, part);
    if (sight == (held ? Sight::hidden : Sight::clear) && !client.is_stale(part)) {
      return name_of(part) + (held ? " should be out of sight" : " is in sight, and missing");
    }
  }
  return "";
}

bool WorldJudge::same_part(EntityId part, const Simulation& world, const Simulation& truth) {
  if (world.surely_same(part, truth)) return true;
  flatten(world, part, fields_);
  flatten(truth, part, true_fields_);
  return fields_ == true_fields_;
}

void WorldJudge::find_eyes(std::span<const PlayerId> players) {
  teams_.clear();
  eyes_.clear();
  for (const Presence& thing : presences_) {
    if (thing.team != 0 && owns(players, thing)) teams_.push_back(thing.team);
  }
  for (const Presence& thing : presences_) {
    if (thing.sight > 0 && (owns(players, thing) || std::ranges::count(teams_, thing.team) > 0))
      eyes_.push_back(&thing);
  }
}

WorldJudge::Sight WorldJudge::sight_of(const Presence& thing, std::span<const PlayerId> players) const {
  if (thing.audience == Audience::nobody) return Sight::hidden;
  if (thing.audience == Audience::everyone || owns(players, thing)) return Sight::clear;
  if (thing.audience == Audience::owner) return Sight::hidden;
  if (std::ranges::count(teams_, thing.team) > 0) return Sight::clear;
  if (thing.audience == Audience::team) return Sight::hidden;

  Sight best = Sight::hidden;
  for (const Presence* eye : eyes_) {
    const double x = (thing.x - eye->x) / eye->sight;
    const double y = (thing.y - eye->y) / eye->sight;
    if (x * x + y * y < 1 - rounding) return Sight::clear;
    if (x * x + y * y < furthest_sight * furthest_sight + rounding) best = Sight::fringe;
  }
  return best;
}

}  // namespace netcore::detail
