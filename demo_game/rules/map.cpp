#include "rules/map.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace walk {
namespace {

bool is_clear_around(const Map& map, Tile middle, int margin) {
  for (int y = middle.y - margin; y <= middle.y + margin; ++y) {
    for (int x = middle.x - margin; x <= middle.x + margin; ++x) {
      if (map.is_wall({x, y})) return false;
    }
  }
  return true;
}

}  // namespace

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

Tile find_start(const Map& map, netcore::Dice dice) {
  constexpr int tries = 64;
  for (int margin = 2; margin >= 0; --margin) {
    for (int attempt = 0; attempt < tries; ++attempt) {
      const Tile tile{dice.between(0, map.width() - 1), dice.between(0, map.height() - 1)};
      if (is_clear_around(map, tile, margin)) return tile;
    }
  }
  return map.first_floor().value_or(Tile{});
}

}  // namespace walk
