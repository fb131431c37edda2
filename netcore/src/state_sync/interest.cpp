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

bool has_place(const Presence& presence) { return std::isfinite(presence.x) && std::isfinite(presence.y); }

bool shown_to_team(const Presence& presence, const Viewer& viewer) {
  return covers(viewer.spectator ? Audience::everyone : Audience::team, presence.audience);
}

bool shown_to_owner(const Presence& presence, const Viewer& viewer) {
  return covers(viewer.spectator ? Audience::everyone : Audience::owner, presence.audience);
}

}  // namespace

bool Outlook::owns(const Presence& presence) const {
  return presence.owner && contains(viewer.players, *presence.owner);
}

bool Outlook::sees(const Presence& event) const {
  if (event.audience == Audience::everyone) return true;
  if (owns(event) && shown_to_owner(event, viewer)) return true;
  if (shown_to_team(event, viewer) && contains(teams, event.team)) return true;
  return event.audience == Audience::nearby && std::ranges::any_of(eyes, [&](const Presence* eye) {
           const double x = event.x - eye->x;
           const double y = event.y - eye->y;
           return x * x + y * y <= eye->sight * eye->sight;
         });
}

Audience Outlook::clearance(std::uint32_t index) const {
  if (viewer.spectator) return Audience::everyone;
  if (owns(presences[index])) return Audience::owner;
  return contains(teams, presences[index].team) ? Audience::team : Audience::everyone;
}

void Interest::rebuild(const Simulation& world, std::span<const EntityId> parts) {
  presences_.clear();
  public_.clear();
  by_owner_.clear();
  by_team_.clear();
  points_.clear();
  double furthest_sight = 0;
  for (std::uint32_t index = 0; index < parts.size(); ++index) {
    const Presence& presence = presences_.emplace_back(world.presence(parts[index]));
    if (presence.audience == Audience::everyone) public_.push_back(index);
    if (presence.audience == Audience::nearby && has_place(presence))
      points_.push_back({presence.x, presence.y, index});
    if (const PlayerId owner = presence.owner.value_or(PlayerId{})) by_owner_.emplace_back(owner.value, index);
    if (presence.team != 0) by_team_.emplace_back(presence.team, index);
    furthest_sight = std::max(furthest_sight, presence.sight);
  }
  if (!std::ranges::is_sorted(by_owner_)) std::ranges::sort(by_owner_);
  std::ranges::sort(by_team_);
  grid_.rebuild(points_, furthest_sight * leaving_factor);
  marked_.assign(parts.size() / 64 + 1, 0);
  clearly_marked_ = marked_;
}

const Outlook& Interest::outlook(Viewer viewer) {
  outlook_.viewer = viewer;
  outlook_.presences = presences_;
  outlook_.own_parts.clear();
  outlook_.teams.clear();
  outlook_.eyes.clear();
  const auto add_eye = [this](std::uint32_t index) {
    if (presences_[index].sight > 0 && has_place(presences_[index])) outlook_.eyes.push_back(&presences_[index]);
  };
  for (const PlayerId player : viewer.players) {
    for_each_of(by_owner_, player.value, [&](std::uint32_t index) {
      outlook_.own_parts.push_back(index);
      const std::uint32_t team = presences_[index].team;
      if (team == 0) add_eye(index);
      if (team != 0 && !contains(outlook_.teams, team)) outlook_.teams.push_back(team);
    });
  }
  for (const std::uint32_t team : outlook_.teams) for_each_of(by_team_, team, add_eye);
  return outlook_;
}

void Interest::mark(std::uint32_t index, bool fringe) {
  marked_[index / 64] |= std::uint64_t{1} << (index % 64);
  clearly_marked_[index / 64] |= std::uint64_t{!fringe} << (index % 64);
}

std::span<const Interest::Sighting> Interest::look(const Outlook& outlook) {
  for (const std::uint32_t index : public_) mark(index);
  for (const std::uint32_t index : outlook.own_parts) {
    if (shown_to_owner(presences_[index], outlook.viewer)) mark(index);
  }
  for (const std::uint32_t team : outlook.teams) {
    for_each_of(by_team_, team, [&](std::uint32_t index) {
      if (shown_to_team(presences_[index], outlook.viewer)) mark(index);
    });
  }
  for (const Presence* eye : outlook.eyes) {
    const double squared_sight = eye->sight * eye->sight;
    grid_.around(eye->x, eye->y, eye->sight * leaving_factor,
                 [&](std::uint32_t index, double squared_distance) { mark(index, squared_distance > squared_sight); });
  }

  sightings_.clear();
  for (std::uint32_t word = 0; word < marked_.size(); ++word) {
    const std::uint64_t clear = std::exchange(clearly_marked_[word], 0);
    for (std::uint64_t rest = std::exchange(marked_[word], 0); rest != 0; rest &= rest - 1) {
      const auto bit = static_cast<std::uint32_t>(std::countr_zero(rest));
      sightings_.push_back({word * 64 + bit, (clear >> bit & 1U) == 0});
    }
  }
  return sightings_;
}

}  // namespace netcore::detail
