// The map is cut into square plots, and a gem grows only in an empty one. That spreads gems evenly, bounds how many are
// in anyone's sight, and lets a walker find those near it without a search.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "rules/walk.hpp"

namespace walk {

inline constexpr int plot_side = 12;
inline constexpr Fixed pickup_reach = Fixed::ratio(3, 4);

/// Which gems lie in each plot. Valid for one call of `step` or `referee`.
class GemPlots {
 public:
  explicit GemPlots(World& world);

  /// Scores the gems that a walker has touched on its way from `from` to where it is now.
  void pick_up(PlayerId player, Walker& walker, Vec2 from);
  /// Gives each empty plot one chance in `odds` of a new gem.
  void sow(int odds);

 private:
  using Row = std::uint16_t;  // an index into the world's entities
  static constexpr Row empty = UINT16_MAX;
  static constexpr std::size_t max_plots_across = (max_map_side + plot_side - 1) / plot_side;

  void pick_up(PlayerId player, Walker& walker, Vec2 from, Row row);
  [[nodiscard]] Tile plot_of(Tile tile) const;
  [[nodiscard]] Row& gem_in(Tile plot);

  World* world_;
  Tile last_plot_;
  std::vector<Row> next_;  // by row: another gem in the same plot, as bumps leave them
  std::array<Row, max_plots_across * max_plots_across> gems_;  // only as much as the map needs is ever touched
};

}  // namespace walk
