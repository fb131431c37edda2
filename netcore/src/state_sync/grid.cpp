#include "state_sync/grid.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace netcore::detail {

void Grid::rebuild(std::span<const Point> points, double reach) {
  points_.resize(points.size());
  if (points.empty()) return;

  const auto [leftmost, rightmost] = std::ranges::minmax(points, {}, &Point::x);
  const auto [topmost, bottommost] = std::ranges::minmax(points, {}, &Point::y);
  left_ = leftmost.x;
  top_ = topmost.y;
  const double width = rightmost.x - left_;
  const double height = bottommost.y - top_;

  // Cells grow beyond half the reach only to keep their number in proportion to the points.
  const double most_across = 2 * std::sqrt(static_cast<double>(points.size()));
  cells_per_unit_ = 1 / std::max({reach / 2, std::max(width, height) / most_across, 1e-9});
  const auto most_cells = static_cast<std::size_t>(most_across) + 1;
  columns_ = cell_of(width, most_cells) + 1;
  rows_ = cell_of(height, most_cells) + 1;

  const auto cell = [this](const Point& point) {
    return cell_of(point.y - top_, rows_) * columns_ + cell_of(point.x - left_, columns_);
  };
  starts_.assign(rows_ * columns_ + 1, 0);
  for (const Point& point : points) ++starts_[cell(point)];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (const Point& point : points) points_[--starts_[cell(point)]] = point;
}

}  // namespace netcore::detail
