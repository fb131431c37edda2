#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace netcore::detail {

// Points sorted into square cells, rebuilt each tick in linear time. A row of cells is one run of memory.
class Grid {
 public:
  struct Point {
    double x = 0;
    double y = 0;
    std::uint32_t index = 0;
  };

  // Points must be finite. `reach` is the radius that queries will mostly have.
  void rebuild(std::span<const Point> points, double reach);

  // Calls `visit(index, squared_distance)` for each point within `radius`.
  template <class Visitor>
  void around(double x, double y, double radius, Visitor visit) const {
    if (points_.empty()) return;
    const std::size_t first_column = cell_of(x - radius - left_, columns_);
    const std::size_t last_column = cell_of(x + radius - left_, columns_);
    const std::size_t last_row = cell_of(y + radius - top_, rows_);
    for (std::size_t row = cell_of(y - radius - top_, rows_); row <= last_row; ++row) {
      const std::uint32_t end = starts_[row * columns_ + last_column + 1];
      for (std::uint32_t at = starts_[row * columns_ + first_column]; at < end; ++at) {
        const Point& point = points_[at];
        const double squared = (point.x - x) * (point.x - x) + (point.y - y) * (point.y - y);
        if (squared <= radius * radius) visit(point.index, squared);
      }
    }
  }

 private:
  [[nodiscard]] std::size_t cell_of(double offset, std::size_t cells) const {
    const double cell = offset * cells_per_unit_;
    if (cell >= static_cast<double>(cells)) return cells - 1;
    return cell > 0 ? static_cast<std::size_t>(cell) : 0;
  }

  double left_ = 0;
  double top_ = 0;
  double cells_per_unit_ = 1;
  std::size_t columns_ = 1;
  std::size_t rows_ = 1;
  std::vector<std::uint32_t> starts_;  // of each cell in `points_`, and the end of the last
  std::vector<Point> points_;
};

}  // namespace netcore::detail
