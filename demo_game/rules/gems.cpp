#include "rules/gems.hpp"

#include <algorithm>
#include <utility>

namespace walk {
namespace {

constexpr int rolls_to_find_floor = 32;

// A dash at 10 Hz covers 1.5 tiles in a tick, which could carry both of its ends past a gem.
bool touches(Vec2 from, Vec2 to, Vec2 gem) {
  const Vec2 halfway{(from.x + to.x) / 2, (from.y + to.y) / 2};
  return within(to, gem, pickup_reach) || within(halfway, gem, pickup_reach);
}

}  // namespace

GemPlots::GemPlots(World& world) : world_{&world} {
  const Map& map = map_of(world);
  last_plot_ = {(map.width() - 1) / plot_side, (map.height() - 1) / plot_side};
  std::fill(gems_.data(), &gem_in(last_plot_) + 1, empty);

  // Gems belong to nobody, so they come before all the walkers.
  const auto entities = world.entities();
  next_.reserve(entities.size());
  for (Row row = 0; row < std::min<std::size_t>(entities.size(), empty) && !entities[row].id.spawner; ++row) {
    const Gem* gem = std::get_if<Gem>(&entities[row].value);
    next_.push_back(gem != nullptr ? std::exchange(gem_in(plot_of(gem->tile)), row) : empty);
  }
}

void GemPlots::pick_up(PlayerId player, Walker& walker, Vec2 from) {
  const Vec2 to = walker.position;
  const Vec2 reach{pickup_reach, pickup_reach};
  const Tile first = plot_of(tile_at(Vec2{std::min(from.x, to.x), std::min(from.y, to.y)} - reach));
  const Tile last = plot_of(tile_at(Vec2{std::max(from.x, to.x), std::max(from.y, to.y)} + reach));

  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      for (Row row = gem_in({x, y}); row != empty; row = next_[row]) pick_up(player, walker, from, row);
    }
  }
}

void GemPlots::pick_up(PlayerId player, Walker& walker, Vec2 from, Row row) {
  const auto& [id, entity] = world_->entities()[row];
  const Tile tile = std::get<Gem>(entity).tile;
  if (!touches(from, walker.position, centre_of(tile)) || !world_->despawn(id)) return;
  ++walker.score;
  world_->emit(event::PickedUp{player, tile}, seen_at(centre_of(tile), player));
}

void GemPlots::sow(int odds) {
  const int rolls = world_->settings().classic ? 1 : rolls_to_find_floor;
  netcore::Dice dice = world_->dice();
  for (int y = 0; y <= last_plot_.y; ++y) {
    for (int x = 0; x <= last_plot_.x; ++x) {
      if (gem_in({x, y}) != empty || !dice.one_in(odds)) continue;
      for (int roll = 0; roll < rolls; ++roll) {
        const Tile tile{x * plot_side + dice.between(0, plot_side - 1), y * plot_side + dice.between(0, plot_side - 1)};
        if (map_of(*world_).is_wall(tile)) continue;
        world_->spawn(Gem{tile});
        break;
      }
    }
  }
}

Tile GemPlots::plot_of(Tile tile) const {
  return {std::clamp(tile.x / plot_side, 0, last_plot_.x), std::clamp(tile.y / plot_side, 0, last_plot_.y)};
}

GemPlots::Row& GemPlots::gem_in(Tile plot) {
  const int index = plot.y * (last_plot_.x + 1) + plot.x;
  return gems_[static_cast<std::size_t>(index)];
}

}  // namespace walk
