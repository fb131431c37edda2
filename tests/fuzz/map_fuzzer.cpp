// A map as a user might write it, and as a server might send it.
#include <cstdint>
#include <cstdlib>
#include <string>

#include "rules/map_file.hpp"
#include "rules/walker.hpp"

namespace {

using namespace walk;

void require(bool promise) {
  if (!promise) std::abort();
}

// Whatever the walls are, a walker stays out of them.
void walk_about(const Map& map) {
  const auto start = map.first_floor();
  if (!start) return;
  Walker walker{.position = centre_of(*start), .tick_rate = 10};
  for (int tick = 0; tick < 64; ++tick) {
    steer(walker, static_cast<Direction>(1 + tick / 8));
    start_dash(walker);
    advance(walker, map);
    require(!map.is_wall(tile_at(walker.position)));
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  Map sent;
  if (netcore::detail::try_unpack(std::as_bytes(std::span{data, size}), netcore::detail::loader(sent)))
    walk_about(sent);

  try {
    const Map map = parse_map(std::string(data, data + size));
    require(map.first_floor() && netcore::from_bytes<Map>(netcore::to_bytes(map)) == map);
    walk_about(map);
  } catch (const MapError& error) {
    require(size > max_map_file_size || std::string_view{error.what()}.starts_with("line "));
  }
  return 0;
}
