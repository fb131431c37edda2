#include "app/views/tag_space.hpp"

#include <algorithm>

namespace walk {

std::optional<Rect> TagSpace::claim(const Rect& wanted) {
  constexpr int tries = 3;
  const ImVec2 size = wanted.size();
  const float x = std::max(area_.min.x, std::min(wanted.min.x, area_.max.x - size.x));
  float y = std::max(area_.min.y, std::min(wanted.min.y, area_.max.y - size.y));
  for (int attempt = 0; attempt < tries && y >= area_.min.y; ++attempt) {
    const Rect place{{x, y}, {x + size.x, y + size.y}};
    const auto in_the_way = std::ranges::find_if(taken_, [&place](const Rect& other) {
      return other.min.x < place.max.x && place.min.x < other.max.x && other.min.y < place.max.y &&
             place.min.y < other.max.y;
    });
    if (in_the_way == taken_.end()) return taken_.emplace_back(place);
    y = in_the_way->min.y - size.y;
  }
  return std::nullopt;
}

}  // namespace walk
