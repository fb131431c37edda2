#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace netcore::detail {

// Points sorted into square cells, rebuilt each tick in linear time. A row of cells is one run of memory. The cells lie
// along the two axes on which the points are most spread out, so it does not matter which axis a game calls up.
class Grid {
 public:
  using Place = std::array<double, 3>;

  struct Point {
    Place place{};
    std::uint32_t index = 0;
  };

  static double squared_distance(const Place& a, const Place& b) {
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]);
  }

  // Points must be finite. `reach` is the radius that queries will mostly have.
  void rebuild(std::span<const Point> points, double reach);

  // Calls `visit(index, squared_distance)` for each point within `radius`.
  template <class Visitor>
  void around(Place centre, double radius, Visitor visit) const {
    if (points_.empty()) return;
    const std::size_t first_column = column_of(centre[across_] - radius);
    const std::size_t last_column = column_of(centre[across_] + radius);
    const std::size_t last_row = row_of(centre[down_] + radius);

    // About half of the points tried are near enough, which no processor can predict. So they are gathered with no
    // branch, and visited afterwards.
    std::array<Hit, 64> hits;
    std::size_t count = 0;
    const auto visit_hits = [&] {
      for (const Hit& hit : std::span{hits}.first(std::exchange(count, 0))) visit(hit.index, hit.squared_distance);
    };
    for (std::size_t row = row_of(centre[down_] - radius); row <= last_row; ++row) {
      const std::uint32_t end = starts_[row * columns_ + last_column + 1];
      for (std::uint32_t at = starts_[row * columns_ + first_column]; at < end; ++at) {
        const Point& point = points_[at];
        const double squared = squared_distance(point.place, centre);
        hits[count] = {point.index, squared};
        count += squared <= radius * radius ? 1 : 0;
        if (count == hits.size()) visit_hits();
      }
    }
    visit_hits();
  }

 private:
  struct Hit {
    std::uint32_t index;
    double squared_distance;
  };

  [[nodiscard]] std::size_t cell_of(double offset, std::size_t cells) const {
    const double cell = offset * cells_per_unit_;
    if (cell >= static_cast<double>(cells)) return cells - 1;
    return cell > 0 ? static_cast<std::size_t>(cell) : 0;
  }

  [[nodiscard]] std::size_t column_of(double across) const { return cell_of(across - left_, columns_); }
  [[nodiscard]] std::size_t row_of(double down) const { return cell_of(down - top_, rows_); }

  std::size_t across_ = 0;  // the axes of the columns and the rows
  std::size_t down_ = 1;
  double left_ = 0;
  double top_ = 0;
  double cells_per_unit_ = 1;
  std::size_t columns_ = 1;
  std::size_t rows_ = 1;
  std::vector<std::uint32_t> starts_;  // of each cell in `points_`, and the end of the last
  std::vector<Point> points_;
};

}  // namespace netcore::detail
