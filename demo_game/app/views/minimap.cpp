#include <algorithm>
#include <cmath>

#include "app/views/world_view.hpp"

namespace walk {
namespace {

constexpr ImU32 wall_grey = IM_COL32(120, 136, 160, 150);

// One rectangle for each run of wall in a row of pixels, so that the cost does not grow with the map.
void draw_walls(ImDrawList& canvas, const Rect& area, const Map& map, float scale) {
  const auto index = [scale](int pixel) { return static_cast<int>((static_cast<float>(pixel) + 0.5F) / scale); };
  const auto corner = [&area](int x, int y) {
    return ImVec2{area.min.x + static_cast<float>(x), area.min.y + static_cast<float>(y)};
  };
  const int width = static_cast<int>(area.width());
  for (int y = 0; y < static_cast<int>(area.height()); ++y) {
    for (int x = 0; x < width; ++x) {
      const int start = x;
      while (x < width && map.is_wall({index(x), index(y)})) ++x;
      if (x > start) canvas.AddRectFilled(corner(start, y), corner(x, y + 1), wall_grey);
    }
  }
}

}  // namespace

void draw_minimap(ImDrawList& canvas, const Rect& area, const Scene& scene, ImU32 accent) {
  const Map& map = map_of(scene.world);
  const ImVec2 tiles{static_cast<float>(map.width()), static_cast<float>(map.height())};
  const float scale = std::min(px(128) / tiles.x, px(96) / tiles.y);
  const ImVec2 size{std::floor(tiles.x * scale), std::floor(tiles.y * scale)};

  const Rect card = area.place({px(140), size.y + px(30)}, scene.own.size() > 2 ? middle : ImVec2{1, 0});
  draw_card(canvas, card);
  Rect inside = card.inset(px(6), px(6));
  const Rect chart = inside.cut_top(size.y).place(size, middle);
  canvas.AddRectFilled(chart.min, chart.max, widgets::faded(wall_grey, 0.15F));
  draw_walls(canvas, chart, map, scale);

  const auto on_chart = [&](Vec2 position) {
    return ImVec2{std::floor(chart.min.x + position.x.to_float() * scale),
                  std::floor(chart.min.y + position.y.to_float() * scale)};
  };
  const auto dot = [&](ImVec2 at, float radius, ImU32 ink) {
    canvas.AddRectFilled({at.x - radius, at.y - radius}, {at.x + radius, at.y + radius}, ink);
  };
  std::size_t walkers = 0;
  for (const auto& [id, entity] : scene.world.entities()) {
    const bool is_walker = std::holds_alternative<Walker>(entity);
    walkers += is_walker ? 1 : 0;
    if (!is_walker && !scene.is_in_sight(position_of(entity))) continue;
    dot(on_chart(position_of(entity)), px(is_walker ? 2 : 1), is_walker ? colour::of(id.spawner) : colour::gem);
  }

  canvas.PushClipRect(chart.min, chart.max);
  for (const PlayerId player : scene.own) {
    const Walker* walker = find_walker(scene.world, player);
    if (walker == nullptr) continue;
    const ImVec2 at = on_chart(walker->position);
    canvas.AddCircle(at, px(5), colour::text, 16, px(1));
    if (scene.limited_sight) canvas.AddCircle(at, static_cast<float>(scene.world.settings().sight) * scale, accent, 48);
  }
  canvas.PopClipRect();

  const std::string known = "Knows " + std::to_string(walkers) + " of " + std::to_string(scene.world.players().size());
  const bool has_space = width_of(known + " walkers", Face::small) <= inside.width();
  write(canvas, inside, has_space ? known + " walkers" : known, Face::small, accent, {0.5F, 1});
}

}  // namespace walk
