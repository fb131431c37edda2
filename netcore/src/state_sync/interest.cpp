#include "state_sync/interest.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace netcore::detail {
namespace {

template <class Index, class Visitor>
void for_each_of(const Index& index, std::uint32_t key, Visitor visit) {
  auto entry = std::lower_bound(index.begin(), index.end(), std::pair{key, std::uint32_t{0}});
  for (; entry != index.end() && entry->first == key; ++entry) visit(entry->second);
}

template <class Range, class T>
bool contains(const Range& range, const T& value) {
  return std::find(range.begin(), range.end(), value) != range.end();
}

Grid::Place place_of(const Presence& presence) { return {presence.x, presence.y, presence.z}; }

bool has_place(const Presence& presence) {
  return std::isfinite(presence.x) && std::isfinite(presence.y) && std::isfinite(presence.z);
}

bool is_in_sight_of(const Presence& thing, const Presence& eye) {
  return Grid::squared_distance(place_of(thing), place_of(eye)) <= eye.sight * eye.sight;
}

// `as` is the owner or the team. A spectator is neither, whomever they follow.
bool is_shown_to(Audience as, const Viewer& viewer, const Presence& presence) {
  return covers(viewer.spectator ? Audience::everyone : as, presence.audience);
}

bool is_shown(Visibility answer, bool by_presence, const Viewer& viewer) {
  return answer == Visibility::revealed ? by_presence || viewer.spectator : answer == Visibility::normal && by_presence;
}

}  // namespace

bool Outlook::owns(const Presence& presence) const {
  return presence.owner && contains(viewer.players, *presence.owner);
}

bool Outlook::sees(const Presence& event) const {
  const bool as_owner = owns(event) && is_shown_to(Audience::owner, viewer, event);
  if (as_owner && !viewer.spectator) return true;
  const bool by_presence = as_owner || event.audience == Audience::everyone ||
                           (contains(teams, event.team) && is_shown_to(Audience::team, viewer, event)) ||
                           (event.audience == Audience::nearby && std::ranges::any_of(eyes, [&](const Presence* eye) {
                              return is_in_sight_of(event, *eye);
                            }));
  if (!by_presence && !viewer.spectator) return false;
  return is_shown(world->visibility(viewer, {event}), by_presence, viewer);
}

Audience Outlook::clearance(std::uint32_t index) const {
  if (viewer.spectator) return std::ranges::binary_search(revealed, index) ? full_clearance : Audience::everyone;
  if (owns(presences[index])) return Audience::owner;
  return contains(teams, presences[index].team) ? Audience::team : Audience::everyone;
}

void Interest::rebuild(const Simulation& world, std::span<const EntityId> parts) {
  world_ = &world;
  parts_.assign(parts.begin(), parts.end());
  presences_.clear();
  public_.assign(parts.size() / 64 + 1, 0);
  by_owner_.clear();
  by_team_.clear();
  by_parent_.clear();
  has_children_ = false;
  points_.clear();
  double furthest_sight = 0;
  for (std::uint32_t index = 0; index < parts.size(); ++index) {
    const Presence& presence = presences_.emplace_back(world.presence(parts[index]));
    if (presence.audience == Audience::everyone) public_[index / 64] |= std::uint64_t{1} << (index % 64);
    if (presence.parent) {
      has_children_ = true;
      if (const std::optional parent = parent_of(index)) by_parent_.emplace_back(*parent, index);
    } else if (presence.audience == Audience::nearby && has_place(presence)) {
      points_.push_back({place_of(presence), index});
    }
    if (const PlayerId owner = presence.owner.value_or(PlayerId{})) by_owner_.emplace_back(owner.value, index);
    if (presence.team != 0) by_team_.emplace_back(presence.team, index);
    furthest_sight = std::max(furthest_sight, presence.sight);
  }
  if (!std::ranges::is_sorted(by_owner_)) std::ranges::sort(by_owner_);
  std::ranges::sort(by_team_);
  std::ranges::sort(by_parent_);
  grid_.rebuild(points_, furthest_sight * leaving_factor);
  marked_.assign(public_.size(), 0);
  clearly_marked_ = marked_;
}

std::optional<std::uint32_t> Interest::parent_of(std::uint32_t index) const {
  const std::optional<EntityId>& id = presences_[index].parent;
  if (!id || !is_entity(*id)) return std::nullopt;
  const auto found = std::ranges::lower_bound(parts_, *id);
  if (found == parts_.end() || *found != *id) return std::nullopt;
  return static_cast<std::uint32_t>(found - parts_.begin());
}

const Outlook& Interest::outlook(Viewer viewer) {
  outlook_.own_parts.clear();
  outlook_.teams.clear();
  outlook_.eyes.clear();
  outlook_.revealed.clear();
  outlook_.presences = presences_;
  outlook_.world = world_;

  // What a secret entity sees, or whose side it is on, would give it away to a spectator.
  const auto counts = [&](std::uint32_t index) { return !viewer.spectator || !is_private(presences_[index]); };
  const auto add_eye = [&](std::uint32_t index) {
    const Presence& eye = presences_[index];
    if (eye.sight > 0 && has_place(eye) && counts(index)) outlook_.eyes.push_back(&eye);
  };
  for (const PlayerId player : viewer.players) {
    for_each_of(by_owner_, player.value, [&](std::uint32_t index) {
      if (!counts(index)) return;
      outlook_.own_parts.push_back(index);
      const std::uint32_t team = presences_[index].team;
      if (team == 0) add_eye(index);
      if (team != 0 && !contains(outlook_.teams, team)) outlook_.teams.push_back(team);
    });
  }
  for (const std::uint32_t team : outlook_.teams) for_each_of(by_team_, team, add_eye);
  outlook_.viewer = {viewer.players, viewer.spectator, outlook_.eyes};
  return outlook_;
}

std::span<const Interest::Sighting> Interest::look(const Outlook& outlook) {
  mark_by_presence(outlook);
  collect_marks();
  if (has_children_ || world_->traits().visibility) walk_families(outlook);
  return sightings_;
}

void Interest::mark(std::uint32_t index, bool fringe) {
  marked_[index / 64] |= std::uint64_t{1} << (index % 64);
  clearly_marked_[index / 64] |= std::uint64_t{!fringe} << (index % 64);
}

void Interest::mark_by_presence(const Outlook& outlook) {
  // First, so that a mark can only mean that this walk has been there.
  for (const std::uint32_t index : outlook.own_parts) {
    if (!is_shown_to(Audience::owner, outlook.viewer, presences_[index])) continue;
    mark(index);
    if (has_children_) mark_ancestors(index);
  }
  for (std::size_t word = 0; word < public_.size(); ++word) {
    marked_[word] |= public_[word];
    clearly_marked_[word] |= public_[word];
  }
  for (const std::uint32_t team : outlook.teams) {
    for_each_of(by_team_, team, [&](std::uint32_t index) {
      if (is_shown_to(Audience::team, outlook.viewer, presences_[index])) mark(index);
    });
  }
  for (const Presence* eye : outlook.eyes) {
    const double squared_sight = eye->sight * eye->sight;
    grid_.around(place_of(*eye), eye->sight * leaving_factor,
                 [&](std::uint32_t index, double squared_distance) { mark(index, squared_distance > squared_sight); });
  }
}

// Otherwise a player on a ship would lose their own entity whenever the ship's centre is out of sight.
void Interest::mark_ancestors(std::uint32_t index) {
  for (std::optional parent = parent_of(index); parent; parent = parent_of(*parent)) {
    if (is_private(presences_[*parent]) || (marked_[*parent / 64] >> (*parent % 64) & 1U) != 0) return;
    mark(*parent);
  }
}

void Interest::collect_marks() {
  sightings_.clear();
  for (std::uint32_t word = 0; word < marked_.size(); ++word) {
    const std::uint64_t clear = std::exchange(clearly_marked_[word], 0);
    for (std::uint64_t rest = std::exchange(marked_[word], 0); rest != 0; rest &= rest - 1) {
      const auto bit = static_cast<std::uint32_t>(std::countr_zero(rest));
      Sighting& sighting = sightings_.emplace_back();
      sighting.index = word * 64 + bit;
      sighting.fringe = (clear >> bit & 1U) == 0;
    }
  }
}

// From each entity that has no parent down to its children, for as long as they are shown. An entity whose parent is
// missing, or that is its own ancestor, is never reached.
void Interest::walk_families(const Outlook& outlook) {
  sightings_.swap(by_presence_);
  const auto is_marked = [this](std::uint32_t index) {
    return std::ranges::binary_search(by_presence_, index, {}, &Sighting::index);
  };
  candidates_.clear();
  for (const Sighting sighting : by_presence_) {
    if (!presences_[sighting.index].parent) candidates_.push_back({sighting});
  }
  if (outlook.viewer.spectator && world_->traits().visibility) {
    for (std::uint32_t index = 0; index < parts_.size(); ++index) {
      if (!presences_[index].parent && !is_marked(index)) candidates_.push_back({{index}, false});
    }
  }

  outlook_.revealed.clear();
  while (!candidates_.empty()) {
    const Candidate next = candidates_.back();
    candidates_.pop_back();
    const Visibility answer = ask_game(outlook, next.sighting.index);
    if (!is_shown(answer, next.by_presence, outlook.viewer)) continue;
    const bool revealed = answer == Visibility::revealed && outlook.viewer.spectator;
    if (revealed) outlook_.revealed.push_back(next.sighting.index);
    const bool fringe = next.sighting.fringe && !revealed;
    mark(next.sighting.index, fringe);
    for_each_of(by_parent_, next.sighting.index, [&](std::uint32_t child) {
      const bool by_presence = !is_private(presences_[child]) || is_marked(child);
      if (by_presence || outlook.viewer.spectator) candidates_.push_back({{child, fringe}, by_presence});
    });
  }
  std::ranges::sort(outlook_.revealed);
  collect_marks();
}

Visibility Interest::ask_game(const Outlook& outlook, std::uint32_t index) const {
  const bool is_own = !outlook.viewer.spectator && outlook.owns(presences_[index]);
  if (is_own || !is_entity(parts_[index])) return Visibility::normal;
  return world_->visibility(outlook.viewer, {presences_[index], parts_[index]});
}

}  // namespace netcore::detail
