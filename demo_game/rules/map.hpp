// The ground that Walk is played on. Distances are in tiles; x grows to the east and y to the south.
#pragma once

#include <cstddef>
#include <optional>

#include "netcore/dice.hpp"
#include "netcore/fixed.hpp"
#include "netcore/serialize.hpp"

namespace walk {

using netcore::field;
using netcore::Fixed;
using netcore::Vec2;

inline constexpr int max_map_side = 512;

struct Tile {
  int x = 0;
  int y = 0;

  friend constexpr bool operator==(Tile, Tile) = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("x", x, 0, max_map_side - 1), field("y", y, 0, max_map_side - 1));
  }
};

constexpr Tile tile_at(Vec2 position) { return {position.x.floor(), position.y.floor()}; }
constexpr Vec2 centre_of(Tile tile) { return {Fixed::ratio(2 * tile.x + 1, 2), Fixed::ratio(2 * tile.y + 1, 2)}; }

class Map {
 public:
  Map() = default;
  /// All floor. Throws std::invalid_argument unless both sides are from 1 to `max_map_side`.
  Map(int width, int height);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] bool contains(Tile tile) const {
    return tile.x >= 0 && tile.x < width_ && tile.y >= 0 && tile.y < height_;
  }

  /// All that lies outside the map is wall.
  [[nodiscard]] bool is_wall(Tile tile) const {
    if (!contains(tile)) return true;
    const std::size_t bit = index_of(tile);
    return bit / 8 < walls_.size() && (walls_[bit / 8] & mask_of(bit)) != std::byte{};
  }

  /// In reading order.
  [[nodiscard]] std::optional<Tile> first_floor() const;
  /// Throws std::out_of_range for a tile outside the map.
  void add_wall(Tile tile);

  friend bool operator==(const Map&, const Map&) = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("width", width_, 1, max_map_side), field("height", height_, 1, max_map_side), field("walls", walls_));
  }

 private:
  [[nodiscard]] std::size_t index_of(Tile tile) const {
    const int index = tile.y * width_ + tile.x;
    return static_cast<std::size_t>(index);
  }
  static std::byte mask_of(std::size_t bit) { return std::byte{1} << (bit % 8); }

  int width_ = 1;
  int height_ = 1;
  netcore::Bytes walls_;  // a bit for each tile, row by row, up to the last wall: an open field takes none
};

/// For a walker: anywhere with open floor around it, and on a cramped map, with less.
Tile find_start(const Map& map, netcore::Dice dice);

}  // namespace walk
