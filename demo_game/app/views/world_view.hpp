// Draws a world from above.
#pragma once

#include <span>

#include "app/platform/sprites.hpp"
#include "app/play/effects.hpp"
#include "app/views/theme.hpp"
#include "rules/walk.hpp"

namespace walk {

struct Scene {
  const World& world;
  const Effects& effects;
  const Sprites& sprites;
  std::span<const PlayerId> own;  ///< The local players, or the one who is followed.
  bool limited_sight = false;     ///< Darken what the own walkers cannot see.
  const World* ghosts = nullptr;  ///< Where to outline the own walkers.

  /// The frame feed knows of every gem, and to draw them all would be unfair to players of the state feed.
  [[nodiscard]] bool is_in_sight(Vec2 place) const;
};

/// `focus` is the point, in tiles, that the camera follows.
void draw_world(ImDrawList& canvas, const Rect& area, const Scene& scene, ImVec2 focus);
/// The whole map, with the walkers that this world knows of and the gems in sight. It is in the top right corner, or
/// where four views meet.
void draw_minimap(ImDrawList& canvas, const Rect& area, const Scene& scene, ImU32 accent);

}  // namespace walk
