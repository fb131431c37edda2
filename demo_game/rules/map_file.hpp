// Where maps come from: text, files, and the few that are compiled in. docs/reference/walk.md has the format.
#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "rules/map.hpp"

namespace walk {

inline constexpr std::size_t max_map_file_size = std::size_t{1} << 20U;
inline constexpr int min_floor = 16;

/// Says what is wrong with a map, and for a text, at which line and column.
class MapError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

struct BuiltInMap {
  std::string_view name;
  std::string_view text;
};

/// The first is the default.
std::span<const BuiltInMap> built_in_maps();
Map default_map();

/// Throws MapError.
Map parse_map(std::string_view text);

/// What a user gives to `--map`: "open:N", a file's path, or else the name of a built-in map. Throws MapError.
Map load_map(const std::string& source);

/// For a map that people are to play on: throws MapError if it has less than `min_floor` tiles of floor.
void check_room_to_spawn(const Map& map);

}  // namespace walk
