#include "app/views/world_view.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "app/views/tag_space.hpp"

namespace walk {
namespace {

using widgets::faded;

constexpr ImU32 beyond_the_map = IM_COL32(24, 41, 44, 255);
constexpr ImU32 fog = IM_COL32(9, 14, 26, 165);
constexpr ImU32 dropped_grey = IM_COL32(135, 140, 150, 255);
constexpr float camera_overshoot = 5;  // tiles past the map's edge, which keeps a walker there clear of the cards
constexpr float steps_per_second = 11;

float camera_axis(float focus, float half_view, int map_size) {
  const auto size = static_cast<float>(map_size);
  const float margin = half_view - camera_overshoot;
  return 2 * margin >= size ? size / 2 : std::clamp(focus, margin, size - margin);
}

int floor_sprite(Tile tile) {
  unsigned hash = static_cast<unsigned>(tile.x) * 0x9E3779B1U ^ static_cast<unsigned>(tile.y) * 0x85EBCA6BU;
  hash = (hash ^ hash >> 15U) * 0x2C1B3C6DU >> 16U;
  const int plants = hash % 28 < 4 ? static_cast<int>(hash % 4) : 0;
  return sprite::floor + (tile.x + tile.y) % 2 + 2 * plants;
}

bool has_wall(const Map& map, Tile tile) { return map.contains(tile) && map.is_wall(tile); }

int wall_sprite(const Map& map, Tile tile) {
  const auto bit = [&](int x, int y, int value) { return has_wall(map, {tile.x + x, tile.y + y}) ? value : 0; };
  return sprite::wall + bit(0, -1, 1) + bit(1, 0, 2) + bit(0, 1, 4) + bit(-1, 0, 8);
}

class Painter {
 public:
  Painter(ImDrawList& canvas, const Rect& area, const Scene& scene, ImVec2 focus)
      : canvas_{canvas}, area_{area}, scene_{scene}, map_{map_of(scene.world)} {
    const ImVec2 centre = area.at(middle);
    origin_ = {centre.x - std::round(camera_axis(focus.x, area.width() / 2 / tile_, map_.width()) * tile_),
               centre.y - std::round(camera_axis(focus.y, area.height() / 2 / tile_, map_.height()) * tile_)};
  }

  void paint() {
    const std::vector<Figure> figures = figures_in_view();
    draw_ground();
    draw_gems();
    draw_puffs();
    draw_ghosts();
    for (const Figure& figure : figures) draw_walker(figure);
    draw_sparks(scene_.effects.sparkles(), colour::gem);
    draw_sparks(scene_.effects.bumps(), widgets::bad_colour);
    if (scene_.limited_sight) draw_edge_of_sight();
    // Those in front, and my own before all, get the best places.
    TagSpace space{area_};
    std::for_each(figures.rbegin(), figures.rend(), [&](const Figure& figure) { draw_tag(figure, space); });
    for (const Figure& figure : figures) draw_cooldown(figure);
  }

 private:
  struct Figure {
    PlayerId player;
    const Walker* walker;
    ImVec2 at;
    bool own;
    bool connected;
  };

  [[nodiscard]] ImVec2 on_screen(ImVec2 tiles) const {
    return {origin_.x + std::round(tiles.x * tile_), origin_.y + std::round(tiles.y * tile_)};
  }

  [[nodiscard]] bool in_view(ImVec2 at) const { return area_.inset(-2 * tile_, -2 * tile_).contains(at); }

  [[nodiscard]] float age_of(const Effects::Particle& particle) const {
    return std::chrono::duration<float>{scene_.effects.now() - particle.born} / Effects::particle_life;
  }

  // A walker's sprite stands on its position, so it is drawn a little above it.
  [[nodiscard]] ImVec2 standing_on(ImVec2 at) const { return {at.x, at.y - std::round(tile_ / 5)}; }

  void stamp(int sprite, ImVec2 at, ImU32 tint = IM_COL32_WHITE) { scene_.sprites.draw(canvas_, sprite, at, tint); }

  [[nodiscard]] std::vector<Figure> figures_in_view() const {
    std::vector<Figure> figures;
    for (const auto& [id, entity] : scene_.world.entities()) {
      const auto* walker = std::get_if<Walker>(&entity);
      if (walker == nullptr || !in_view(on_screen(point_of(walker->position)))) continue;
      const netcore::Player* player = scene_.world.player(id.spawner);
      figures.push_back({id.spawner, walker, standing_on(on_screen(point_of(walker->position))),
                         std::find(scene_.own.begin(), scene_.own.end(), id.spawner) != scene_.own.end(),
                         player != nullptr && player->connected});
    }
    std::stable_sort(figures.begin(), figures.end(), [](const Figure& a, const Figure& b) {
      return std::pair{a.own, a.at.y} < std::pair{b.own, b.at.y};
    });
    return figures;
  }

  template <class Visit>
  void for_tiles_in_view(Visit visit) const {
    const auto index = [this](float distance) { return static_cast<int>(std::floor(distance / tile_)); };
    const int last_x = std::min(index(area_.max.x - origin_.x), map_.width() - 1);
    const int last_y = std::min(index(area_.max.y - origin_.y), map_.height() - 1);
    for (int y = std::max(index(area_.min.y - origin_.y), 0); y <= last_y; ++y) {
      for (int x = std::max(index(area_.min.x - origin_.x), 0); x <= last_x; ++x) {
        visit(Tile{x, y}, ImVec2{origin_.x + (static_cast<float>(x) + 0.5F) * tile_,
                                 origin_.y + (static_cast<float>(y) + 0.5F) * tile_});
      }
    }
  }

  void draw_ground() {
    canvas_.AddRectFilled(area_.min, area_.max, beyond_the_map);
    for_tiles_in_view([this](Tile tile, ImVec2 at) { stamp(floor_sprite(tile), at); });
    for_tiles_in_view([this](Tile tile, ImVec2 at) {
      if (map_.is_wall(tile)) {
        stamp(wall_sprite(map_, tile), at);
      } else if (has_wall(map_, {tile.x, tile.y - 1})) {
        stamp(sprite::wall_shade, at);
      }
    });
  }

  void draw_gems() {
    for (const auto& row : scene_.world.entities()) {
      const auto* gem = std::get_if<Gem>(&row.value);
      if (gem == nullptr || !scene_.is_in_sight(centre_of(gem->tile))) continue;
      const ImVec2 at = on_screen(point_of(centre_of(gem->tile)));
      if (!in_view(at)) continue;
      const auto bob = static_cast<float>(std::sin(ImGui::GetTime() * 3 + gem->tile.x + gem->tile.y));
      stamp(sprite::puff, at, faded(colour::gem, 0.25F));
      stamp(sprite::gem, {at.x, at.y + std::round((bob - 1) * tile_ / 14)});
    }
  }

  // Effects come from either feed, so those of a walker that this world does not know are left out.
  void draw_puffs() {
    for (const Effects::Particle& puff : scene_.effects.puffs()) {
      if (find_walker(scene_.world, puff.player) == nullptr) continue;
      stamp(sprite::puff, standing_on(on_screen(puff.position)), faded(colour::text, 0.6F * (1 - age_of(puff))));
    }
  }

  void draw_sparks(std::span<const Effects::Particle> sparks, ImU32 ink) {
    constexpr int rays = 6;
    for (const Effects::Particle& sparkle : sparks) {
      if (find_walker(scene_.world, sparkle.player) == nullptr) continue;
      const float age = age_of(sparkle);
      const float reach = 1.3F * std::sqrt(age);
      for (int ray = 0; ray < rays; ++ray) {
        const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(ray) / rays + age;
        const ImVec2 at{sparkle.position.x + reach * std::cos(angle), sparkle.position.y + reach * std::sin(angle)};
        stamp(sprite::sparkle, on_screen(at), faded(ink, 1 - age * age));
      }
    }
  }

  void draw_ghosts() {
    if (scene_.ghosts == nullptr) return;
    for (const PlayerId player : scene_.own) {
      const Walker* walker = find_walker(*scene_.ghosts, player);
      if (walker != nullptr) stamp(sprite::ghost, standing_on(on_screen(point_of(walker->position))));
    }
  }

  void draw_walker(const Figure& figure) {
    const int facing = std::clamp(static_cast<int>(figure.walker->facing) - 1, 0, 7);
    const auto steps = static_cast<std::int64_t>(ImGui::GetTime() * steps_per_second) + figure.player.value;
    const int step = figure.walker->walking ? static_cast<int>(steps % 4) : 0;
    const ImVec2 at{figure.at.x, figure.at.y - (step % 2 == 1 ? std::round(tile_ / 20) : 0)};
    stamp(sprite::shadow, figure.at);
    stamp(sprite::body + 8 * step + facing, at, figure.connected ? colour::of(figure.player) : dropped_grey);
    stamp(sprite::face + facing, at, figure.connected ? IM_COL32_WHITE : dropped_grey);
  }

  void draw_tag(const Figure& figure, TagSpace& space) {
    if (!area_.contains(figure.at)) return;
    const std::string name = name_of(scene_.world, figure.player);
    const float half = std::ceil(std::min(width_of(name, Face::small), px(150)) / 2) + px(6);
    const float bottom = figure.at.y - std::round(tile_ * 0.75F);
    const std::optional<Rect> tag = space.claim({{figure.at.x - half, bottom - px(16)}, {figure.at.x + half, bottom}});
    if (!tag) return;
    draw_card(canvas_, *tag, figure.own ? colour::text : faded(colour::glass, 0.75F));
    const ImU32 ink = figure.connected ? colour::text : dropped_grey;
    write(canvas_, tag->inset(px(5), 0), name, Face::small, figure.own ? colour::backdrop : ink, middle);
  }

  void draw_cooldown(const Figure& figure) {
    if (!figure.own || figure.walker->cooldown == 0) return;
    const float waiting =
        static_cast<float>(figure.walker->cooldown) / static_cast<float>(figure.walker->cooldown_ticks());
    const float top = figure.at.y + std::round(tile_ * 0.8F);
    const Rect bar{{figure.at.x - px(12), top}, {figure.at.x + px(12), top + px(3)}};
    draw_progress(canvas_, bar, std::max(1 - waiting, 0.0F), colour::text);
  }

  // The fog is laid in strips between the circles of sight, which also works for several walkers' circles.
  void draw_edge_of_sight() {
    const float radius = static_cast<float>(scene_.world.settings().sight) * tile_;
    std::vector<ImVec2> eyes;
    for (const PlayerId player : scene_.own) {
      if (const Walker* walker = find_walker(scene_.world, player))
        eyes.push_back(on_screen(point_of(walker->position)));
    }
    std::vector<std::pair<float, float>> lit;
    for (int row = 0; row < static_cast<int>(area_.height()); ++row) {
      const float y = area_.min.y + static_cast<float>(row);
      lit.assign(1, {area_.max.x, area_.max.x});
      for (const ImVec2 eye : eyes) {
        const float square = radius * radius - (y + 0.5F - eye.y) * (y + 0.5F - eye.y);
        if (square > 0) lit.emplace_back(eye.x - std::round(std::sqrt(square)), eye.x + std::round(std::sqrt(square)));
      }
      std::sort(lit.begin(), lit.end());
      float x = area_.min.x;
      for (const auto& [from, to] : lit) {
        if (from > x) canvas_.AddRectFilled({x, y}, {from, y + 1}, fog);
        x = std::max(x, to);
      }
    }
    for (const ImVec2& eye : eyes) draw_rim(eye, eyes, radius);
  }

  // The part of one circle of sight that lies in no other.
  void draw_rim(ImVec2 eye, std::span<const ImVec2> eyes, float radius) {
    constexpr int segments = 180;
    const ImU32 ink = faded(widgets::colour_of(netcore::Feed::state), 0.6F);
    for (int segment = 0; segment <= segments; ++segment) {
      const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(segment) / segments;
      const ImVec2 at{eye.x + radius * std::cos(angle), eye.y + radius * std::sin(angle)};
      const auto sees_it = [&](ImVec2 other) { return std::hypot(at.x - other.x, at.y - other.y) < radius - 1; };
      if (std::any_of(eyes.begin(), eyes.end(), sees_it)) {
        canvas_.PathStroke(ink, 0, px(2));
      } else {
        canvas_.PathLineTo(at);
      }
    }
    canvas_.PathStroke(ink, 0, px(2));
  }

  ImDrawList& canvas_;
  Rect area_;
  const Scene& scene_;
  const Map& map_;
  float tile_ = scene_.sprites.tile_size();
  ImVec2 origin_;  // of the map, on the screen
};

}  // namespace

bool Scene::is_in_sight(Vec2 place) const {
  return std::ranges::any_of(own, [&](PlayerId player) {
    const Walker* walker = find_walker(world, player);
    return walker != nullptr && within(place, walker->position, Fixed{world.settings().sight});
  });
}

void draw_world(ImDrawList& canvas, const Rect& area, const Scene& scene, ImVec2 focus) {
  canvas.PushClipRect(area.min, area.max);
  Painter{canvas, area, scene, focus}.paint();
  canvas.PopClipRect();
}

}  // namespace walk
