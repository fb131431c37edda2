// Who sees what.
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

// What a viewer sees with, on one tick.
struct Outlook {
  Viewer viewer;
  std::vector<std::uint32_t> own_parts;
  std::vector<std::uint32_t> teams;
  std::vector<const Presence*> eyes;
  std::span<const Presence> presences;

  [[nodiscard]] bool owns(const Presence& presence) const;
  [[nodiscard]] bool sees(const Presence& event) const;
  // Which `only_for` fields of a part in sight the viewer is sent.
  [[nodiscard]] Audience clearance(std::uint32_t index) const;
};

class Interest {
 public:
  struct Sighting {
    std::uint32_t index = 0;  // into `parts`
    bool fringe = false;      // only in sight for one who saw it on the tick before
  };

  void rebuild(const Simulation& world, std::span<const EntityId> parts);

  // Both results are valid until the next call. Sightings are sorted by index.
  const Outlook& outlook(Viewer viewer);
  std::span<const Sighting> look(const Outlook& outlook);

  [[nodiscard]] const Presence& presence(std::uint32_t index) const { return presences_[index]; }

 private:
  // Sorted pairs of an owner or a team, and the index of one of its parts.
  using Index = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

  void mark(std::uint32_t index, bool fringe = false);

  std::vector<Presence> presences_;
  std::vector<std::uint32_t> public_;
  Index by_owner_;
  Index by_team_;
  std::vector<Grid::Point> points_;
  Grid grid_;

  Outlook outlook_;
  std::vector<std::uint64_t> marked_;  // a bit for each part, which sorts sightings and merges those of many eyes
  std::vector<std::uint64_t> clearly_marked_;
  std::vector<Sighting> sightings_;
};

}  // namespace netcore::detail
