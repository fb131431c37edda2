#include "rules/map_file.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <vector>

#include "cli/file.hpp"
#include "cli/text.hpp"
#include "netcore/text.hpp"

namespace walk {
namespace {

using netcore::cli::Line;
using netcore::cli::lower_case;

constexpr std::string_view format_version = "1";
constexpr std::string_view open_prefix = "open:";
constexpr auto max_side = static_cast<std::size_t>(max_map_side);

[[noreturn]] void fail(const Line& line, std::size_t offset, const std::string& why) {
  throw MapError{"line " + std::to_string(line.number) + ", column " + std::to_string(offset + 1) + ": " + why};
}

bool is_header(const Line& line) {
  const std::vector<std::string> words = netcore::cli::words_of(lower_case(line.text));
  if (words.size() < 3 || words[0] != "walk" || words[1] != "map") return false;
  if (words.size() == 3 && words[2] == format_version) return true;
  fail(line, lower_case(line.text).rfind(words[2]), "this program reads only version 1 of the map format");
}

std::vector<Line> lines_in(std::string_view file) {
  try {
    return netcore::cli::lines_of(std::string{file}, ';');
  } catch (const std::invalid_argument& encoding) {
    throw MapError{encoding.what()};
  }
}

// The lines that hold tiles.
std::vector<Line> rows_of(std::string_view file) {
  std::vector<Line> rows = lines_in(file);
  if (!rows.empty() && is_header(rows.front())) rows.erase(rows.begin());
  if (rows.empty()) fail({.number = 1}, 0, "the map has no rows");
  return rows;
}

std::string describe_character(std::string_view text) {
  const std::size_t size = netcore::printable_character_size(text);
  if (size == 0) return "byte " + std::to_string(static_cast<unsigned char>(text[0]));
  return "'" + std::string{text.substr(0, size)} + "'";
}

void check_row(const Line& row, std::size_t width) {
  if (const std::size_t stray = row.text.find_first_not_of("#."); stray != std::string_view::npos) {
    fail(row, stray,
         describe_character(std::string_view{row.text}.substr(stray)) + " is neither wall (#) nor floor (.)");
  }
  if (row.text.size() > max_side) fail(row, max_side, "a map is at most " + std::to_string(max_side) + " tiles wide");
  if (row.text.size() != width) {
    fail(row, std::min(row.text.size(), width),
         "this row has " + std::to_string(row.text.size()) + " tiles, but the first has " + std::to_string(width));
  }
}

// Walls up all the floor that can be walked to from `start`.
void flood(Map& map, Tile start) {
  std::vector<Tile> frontier{start};
  while (!frontier.empty()) {
    const auto [x, y] = frontier.back();
    frontier.pop_back();
    if (map.is_wall({x, y})) continue;
    map.add_wall({x, y});
    frontier.insert(frontier.end(), {{x + 1, y}, {x - 1, y}, {x, y + 1}, {x, y - 1}});
  }
}

// A walker or a gem that appeared in a closed pocket would be stuck there.
void check_floor_is_connected(Map map, const std::vector<Line>& rows) {
  const auto start = map.first_floor();
  if (!start) fail(rows.front(), 0, "the map has no floor");
  flood(map, *start);
  if (const auto cut_off = map.first_floor()) {
    fail(rows[static_cast<std::size_t>(cut_off->y)], static_cast<std::size_t>(cut_off->x),
         "walls cut this floor off from the floor before it");
  }
}

Map open_field(std::string_view side_text) {
  int side = 0;
  const char* const end = side_text.data() + side_text.size();
  if (std::from_chars(side_text.data(), end, side).ptr != end || side < 1 || side > max_map_side) {
    throw MapError{"open:N needs a whole number from 1 to " + std::to_string(max_map_side)};
  }
  return {side, side};
}

Map map_named(const std::string& source) {
  const std::string name = lower_case(source);
  if (name.starts_with(open_prefix)) return open_field(std::string_view{name}.substr(open_prefix.size()));

  std::error_code ignored;
  if (!std::filesystem::is_regular_file(source, ignored)) {
    for (const BuiltInMap& map : built_in_maps()) {
      if (map.name == name) return parse_map(map.text);
    }
  }
  return parse_map(netcore::cli::read_file(source, max_map_file_size));
}

}  // namespace

Map parse_map(std::string_view text) {
  if (text.size() > max_map_file_size)
    throw MapError{"a map is at most " + std::to_string(max_map_file_size) + " bytes"};
  const std::vector<Line> rows = rows_of(text);
  const std::size_t width = rows.front().text.size();
  for (const Line& row : rows) check_row(row, width);
  if (rows.size() > max_side) fail(rows[max_side], 0, "a map is at most " + std::to_string(max_side) + " tiles high");

  Map map{static_cast<int>(width), static_cast<int>(rows.size())};
  for (std::size_t y = 0; y < rows.size(); ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      if (rows[y].text[x] == '#') map.add_wall({static_cast<int>(x), static_cast<int>(y)});
    }
  }
  check_floor_is_connected(map, rows);
  return map;
}

Map default_map() {
  // Every Settings starts with it, also one that is about to be overwritten from the wire.
  static const Map map = parse_map(built_in_maps().front().text);
  return map;
}

Map load_map(const std::string& source) {
  try {
    return map_named(source);
  } catch (const std::invalid_argument& error) {
    throw MapError{"map " + source + ": " + error.what()};
  }
}

void check_room_to_spawn(const Map& map) {
  int floor = 0;
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x) floor += map.is_wall({x, y}) ? 0 : 1;
  }
  if (floor >= min_floor) return;
  throw MapError{"this map has no room to spawn: it needs " + std::to_string(min_floor) + " tiles of floor, and has " +
                 std::to_string(floor)};
}

}  // namespace walk
