#include "truth.hpp"

#include <algorithm>

#include "state_sync/part_fields.hpp"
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
  const std::span<const PlayerId> players = client.players();
  presences_.clear();
  for (const EntityId part : true_parts_) presences_.push_back(truth.presence(part));
  find_eyes(players);
  std::string fault = judge_values(world, truth, client);
  // Whose sight a spectator has on this tick is the server's choice.
  if (!fault.empty() || players.empty()) return fault;

  find_carriers(players);
  for (std::size_t index = 0; index < true_parts_.size(); ++index) {
    const EntityId part = true_parts_[index];
    const Sight sight = sight_of(index, truth, players);
    const bool held = std::ranges::binary_search(parts_, part);
    if (sight == (held ? Sight::hidden : Sight::clear) && !client.is_stale(part)) {
      return name_of(part) + (held ? " should be out of sight" : " is in sight, and missing");
    }
  }
  return "";
}

std::string WorldJudge::judge_values(const Simulation& world, const Simulation& truth, const AnyClient& client) {
  const bool may_be_revealed = client.players().empty() && truth.traits().visibility;
  masked_.reset();
  for (const EntityId part : parts_) {
    const std::optional<EntityId> parent = world.presence(part).parent;
    if (parent && !world.has_part(*parent)) return name_of(part) + " is there without its parent";
    if (client.is_stale(part)) continue;
    const std::optional<std::size_t> index = index_of(part);
    if (!index) return name_of(part) + " is a ghost";

    const Presence& thing = presences_[*index];
    const bool is_in_team = std::ranges::count(teams_, thing.team) > 0;
    const Audience clearance = owns(client.players(), thing) ? Audience::owner
                               : is_in_team                  ? Audience::team
                                                             : Audience::everyone;
    if (!same_part(part, world, truth, clearance)) return first_of(diff_part(part, world, truth));
    if (truth.traits().other_secrets && is_entity(part) && !may_be_revealed && holds_secrets(part, world, clearance)) {
      return name_of(part) + " has fields that are not meant for this client";
    }
  }
  return "";
}

bool WorldJudge::same_part(EntityId part, const Simulation& world, const Simulation& truth, Audience clearance) {
  if (world.surely_same(part, truth)) return true;
  flatten(world, part, fields_, clearance);
  flatten(truth, part, true_fields_, clearance);
  return fields_ == true_fields_;
}

bool WorldJudge::holds_secrets(EntityId part, const Simulation& world, Audience clearance) {
  if (!flatten(world, part, fields_, clearance)) return false;
  if (!masked_) masked_ = world.clone();
  unflatten(*masked_, part, fields_, clearance);
  return !same_part(part, world, *masked_);
}

std::optional<std::size_t> WorldJudge::index_of(std::optional<EntityId> part) const {
  const auto found = part ? std::ranges::lower_bound(true_parts_, *part) : true_parts_.end();
  if (found == true_parts_.end() || *found != part) return std::nullopt;
  return static_cast<std::size_t>(found - true_parts_.begin());
}

void WorldJudge::find_carriers(std::span<const PlayerId> players) {
  carriers_.clear();
  for (const Presence& thing : presences_) {
    if (!owns(players, thing) || thing.audience == Audience::nobody) continue;
    std::optional<std::size_t> next = index_of(thing.parent);
    while (next && !is_private(presences_[*next]) && carriers_.insert(*next).second)
      next = index_of(presences_[*next].parent);
  }
}

// A child is in sight as far as its eldest ancestor is, unless something on the way up is hidden.
WorldJudge::Sight WorldJudge::sight_of(std::size_t index, const Simulation& truth,
                                       std::span<const PlayerId> players) const {
  for (std::size_t steps = 0; steps < presences_.size(); ++steps) {
    const Presence& thing = presences_[index];
    const bool is_asked = is_entity(true_parts_[index]) && !owns(players, thing);
    if (is_asked && truth.visibility({players, false, eyes_}, {thing, true_parts_[index]}) == Visibility::hidden) break;
    if (!thing.parent) return carriers_.contains(index) ? Sight::clear : sight_of(thing, players);

    const std::optional<std::size_t> parent = is_entity(*thing.parent) ? index_of(thing.parent) : std::nullopt;
    if (!parent || (is_private(thing) && sight_of(thing, players) == Sight::hidden)) break;
    index = *parent;
  }
  return Sight::hidden;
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
    const double z = (thing.z - eye->z) / eye->sight;
    if (x * x + y * y + z * z < 1 - rounding) return Sight::clear;
    if (x * x + y * y + z * z < furthest_sight * furthest_sight + rounding) best = Sight::fringe;
  }
  return best;
}

}  // namespace netcore::detail
