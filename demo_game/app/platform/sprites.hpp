// The sprite sheet that scripts/make_assets.py draws, scaled once to the size at which it is shown.
#pragma once

#include <SDL.h>
#include <imgui.h>

#include <memory>

namespace walk {

/// Places in the sheet.
namespace sprite {
inline constexpr int floor = 0;  ///< Plus 1 for a dark square, plus 2, 4 or 6 for plants.
inline constexpr int wall = 8;   ///< Plus 1, 2, 4 and 8 for a wall to the north, east, south and west.
inline constexpr int body = 24;  ///< Plus the facing, plus 8 for each step of the walk cycle.
inline constexpr int face = 56;  ///< Plus the facing.
inline constexpr int gem = 64;
inline constexpr int sparkle = 65;
inline constexpr int puff = 66;
inline constexpr int shadow = 67;
inline constexpr int wall_shade = 68;
inline constexpr int ghost = 69;
inline constexpr int count = 70;
}  // namespace sprite

class Sprites {
 public:
  /// A tile is `tile_size` of the window's units wide, and a unit has `density` pixels.
  Sprites(SDL_Renderer* renderer, float tile_size, float density);

  [[nodiscard]] float tile_size() const { return tile_size_; }
  void draw(ImDrawList& canvas, int sprite, ImVec2 centre, ImU32 tint = IM_COL32_WHITE) const;

 private:
  using Texture = std::unique_ptr<SDL_Texture, decltype(&SDL_DestroyTexture)>;

  [[nodiscard]] int pixels_of(int sprite) const;
  [[nodiscard]] SDL_Point place_of(int sprite) const;

  float tile_size_;
  float density_;
  int side_ = 1;
  Texture blended_{nullptr, SDL_DestroyTexture};
  Texture opaque_{nullptr, SDL_DestroyTexture};  // the same, for the floor: blending it is slow without a GPU
};

}  // namespace walk
