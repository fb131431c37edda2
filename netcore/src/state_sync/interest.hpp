// Interest management: which parts, fields and events each state client is sent.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "netcore/detail/simulation.hpp"
#include "state_sync/grid.hpp"

namespace netcore::detail {

// Things come into sight at the sight radius and leave at this many times that, so nothing flickers at the edge.
inline constexpr double leaving_factor = 1.15;

// One viewer's standing on one tick. Parts are named by their index in the list that Interest was given.
struct Outlook {
  Viewer viewer;
  std::vector<std::uint32_t> own_parts;
  std::vector<std::uint32_t> teams;
  std::vector<const Presence*> eyes;
  std::vector<std::uint32_t> revealed;  // to a spectator by the game's `visibility`; sorted
  std::span<const Presence> presences;
  const Simulation* world = nullptr;

  [[nodiscard]] bool owns(const Presence& presence) const;
  [[nodiscard]] bool sees(const Presence& event) const;
  // Which `only_for` fields of a part in sight the viewer is sent. Ask after `Interest::look`.
  [[nodiscard]] Audience clearance(std::uint32_t index) const;
};

class Interest {
 public:
  struct Sighting {
    std::uint32_t index = 0;  // into `parts`
    bool fringe = false;      // only in sight for one who saw it on the tick before
  };

  // Call after each step, with sorted parts. It keeps a reference to the world.
  void rebuild(const Simulation& world, std::span<const EntityId> parts);

  // Both results are valid until the next call. Sightings are sorted by index, and have no child without its parent.
  const Outlook& outlook(Viewer viewer);
  std::span<const Sighting> look(const Outlook& outlook);

  [[nodiscard]] const Presence& presence(std::uint32_t index) const { return presences_[index]; }

 private:
  // Sorted pairs of an owner, a team or a parent, and the index of one of its parts.
  using Index = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

  struct Candidate {
    Sighting sighting;
    bool by_presence = true;  // otherwise only `visibility` can show it
  };

  [[nodiscard]] std::optional<std::uint32_t> parent_of(std::uint32_t index) const;
  void mark(std::uint32_t index, bool fringe = false);
  void mark_by_presence(const Outlook& outlook);
  void mark_ancestors(std::uint32_t index);
  void collect_marks();
  void walk_families(const Outlook& outlook);
  [[nodiscard]] Visibility ask_game(const Outlook& outlook, std::uint32_t index) const;

  const Simulation* world_ = nullptr;
  std::vector<EntityId> parts_;
  std::vector<Presence> presences_;
  std::vector<std::uint64_t> public_;  // as `marked_`
  Index by_owner_;
  Index by_team_;
  Index by_parent_;
  bool has_children_ = false;
  std::vector<Grid::Point> points_;
  Grid grid_;

  Outlook outlook_;
  std::vector<std::uint64_t> marked_;  // a bit for each part, which sorts sightings and merges those of many eyes
  std::vector<std::uint64_t> clearly_marked_;
  std::vector<Sighting> sightings_;
  std::vector<Sighting> by_presence_;
  std::vector<Candidate> candidates_;
};

}  // namespace netcore::detail
