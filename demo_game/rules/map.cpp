#include "rules/map.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace walk {

Map::Map(int width, int height) : width_{width}, height_{height} {
  if (std::min(width, height) < 1 || std::max(width, height) > max_map_side) {
    throw std::invalid_argument{"a map's sides must be from 1 to " + std::to_string(max_map_side) + " tiles"};
  }
}

std::optional<Tile> Map::first_floor() const {
  for (int y = 0; y < height_; ++y) {
    for (int x = 0; x < width_; ++x) {
      if (!is_wall({x, y})) return Tile{x, y};
    }
  }
  return std::nullopt;
}

void Map::add_wall(Tile tile) {
  if (!contains(tile)) throw std::out_of_range{"a wall must lie inside its map"};
  const std::size_t bit = index_of(tile);
  walls_.resize(std::max(walls_.size(), bit / 8 + 1));
  walls_[bit / 8] |= mask_of(bit);
}

}  // namespace walk
