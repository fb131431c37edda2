// A player's body, and how it moves.
#pragma once

#include <array>
#include <cstdint>

#include "netcore/detail/widened.hpp"
#include "rules/classic.hpp"
#include "rules/map.hpp"

namespace walk {

/// Clockwise on the screen.
enum class Direction : std::uint8_t {
  none,
  east,
  south_east,
  south,
  south_west,
  west,
  north_west,
  north,
  north_east,
  illegal = 15,  ///< Fits an Input's bits, but not the rules: what the demo's cheat button sends.
};

/// The step to the neighbouring tile: -1, 0 or 1 on each axis.
constexpr Tile offset_of(Direction direction) {
  constexpr std::array<Tile, 9> offsets{{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  return direction <= Direction::north_east ? offsets[static_cast<std::size_t>(direction)] : Tile{};
}

/// Only the signs count: `direction_of(right - left, down - up)`.
Direction direction_of(int x, int y);

inline constexpr int walking_speed = 5;                      ///< Tiles a second.
inline constexpr int dash_length = 3;                        ///< Tiles, covered in a fifth of a second.
inline constexpr Fixed walker_radius = Fixed::ratio(5, 16);  ///< To walls, a walker is a square of twice this.

/// It holds all that `advance` needs, so a state client moves it exactly as the server does until its player acts.
struct Walker {
  Vec2 position;
  Direction facing = Direction::south;
  bool walking = false;
  int cooldown = 0;  ///< Ticks until it can dash again. The dash itself is the first few of them.
  std::uint32_t score = 0;
  int tick_rate = 20;
  bool rewinds = true;       ///< Its dashes are judged by what its player saw. The lab can turn that off.
  bool on_first_map = true;  ///< The one in the room's settings, which is all that `coast` is given.
  bool classic = false;

  [[nodiscard]] constexpr int cooldown_ticks() const { return tick_rate * 3 / 2; }
  [[nodiscard]] constexpr int dash_ticks() const { return (tick_rate + 2) / 5; }
  [[nodiscard]] constexpr bool dashing() const { return cooldown > cooldown_ticks() - dash_ticks(); }

  friend constexpr bool operator==(const Walker&, const Walker&) = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("position", position), field("facing", facing, Direction::east, Direction::north_east),
            field("walking", walking));
    // Replays of release 1.0 have room for no more than 60 Hz.
    netcore::detail::widened_field(archive, "cooldown", cooldown, 0, 90, 360);
    archive(field("score", score));
    if (classic_field(archive, classic, "tick_rate", tick_rate, 61, 10, 61)) return;
    archive(field("tick_rate", tick_rate, 10, 240), field("rewinds", rewinds), field("on_first_map", on_first_map));
  }
};

/// Turns or stops a walker. A dash holds its course.
void steer(Walker& walker, Direction direction);
/// False while the last dash cools down.
bool start_dash(Walker& walker);
/// Ends a dash early. It cools down from there.
void stop_dash(Walker& walker);
/// Moves a walker's body as far as walls allow, sliding along them.
void slide(Vec2& position, Direction direction, Fixed distance, const Map& map);
/// One tick of motion, sliding along walls.
void advance(Walker& walker, const Map& map);

}  // namespace walk
