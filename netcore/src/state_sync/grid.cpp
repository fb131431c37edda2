#include "state_sync/grid.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace netcore::detail {

void Grid::rebuild(std::span<const Point> points, double reach) {
  points_.resize(points.size());
  if (points.empty()) return;

  Place least = points.front().place;
  Place most = least;
  for (const Point& point : points) {
    for (std::size_t axis = 0; axis < least.size(); ++axis) {
      least[axis] = std::min(least[axis], point.place[axis]);
      most[axis] = std::max(most[axis], point.place[axis]);
    }
  }
  const auto spread = [&](std::size_t axis) { return most[axis] - least[axis]; };
  const std::size_t flattest = std::ranges::min(std::array<std::size_t, 3>{2, 1, 0}, {}, spread);
  across_ = flattest == 0 ? 1 : 0;
  down_ = flattest == 2 ? 1 : 2;
  left_ = least[across_];
  top_ = least[down_];
  const double width = spread(across_);
  const double height = spread(down_);

  // Cells grow beyond half the reach only to keep their number in proportion to the points.
  // A few points are tried more quickly than cells are looked up.
  constexpr std::size_t few = 48;
  const double most_across = points.size() <= few ? 0.5 : 2 * std::sqrt(static_cast<double>(points.size()));
  cells_per_unit_ = 1 / std::max({reach / 2, std::max(width, height) / most_across, 1e-9});
  const auto most_cells = static_cast<std::size_t>(most_across) + 1;
  columns_ = cell_of(width, most_cells) + 1;
  rows_ = cell_of(height, most_cells) + 1;

  const auto cell = [this](const Point& point) {
    return row_of(point.place[down_]) * columns_ + column_of(point.place[across_]);
  };
  starts_.assign(rows_ * columns_ + 1, 0);
  for (const Point& point : points) ++starts_[cell(point)];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (const Point& point : points) points_[--starts_[cell(point)]] = point;
}

}  // namespace netcore::detail
