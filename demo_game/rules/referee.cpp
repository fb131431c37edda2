// The rules that need the whole world, or dice that a state client must not foresee.
#include <algorithm>

#include "rules/gems.hpp"
#include "rules/walk.hpp"

namespace walk {
namespace {

constexpr int seconds_to_regrow_a_gem = 3;  // on average

bool is_clear_around(const Map& map, Tile middle, int margin) {
  for (int y = middle.y - margin; y <= middle.y + margin; ++y) {
    for (int x = middle.x - margin; x <= middle.x + margin; ++x) {
      if (map.is_wall({x, y})) return false;
    }
  }
  return true;
}

// Anywhere with open floor around it; on a cramped map, with less.
Tile find_start(const Map& map, netcore::Dice dice) {
  constexpr int tries = 64;
  for (int margin = 2; margin >= 0; --margin) {
    for (int attempt = 0; attempt < tries; ++attempt) {
      const Tile tile{dice.between(0, map.width() - 1), dice.between(0, map.height() - 1)};
      if (is_clear_around(map, tile, margin)) return tile;
    }
  }
  return map.first_floor().value_or(Tile{});
}

void seat_players(World& world, const Frame& frame) {
  for (const Frame::Join& join : frame.joins()) {
    const Tile start = find_start(world.settings().map, world.dice(walker_id(join.player)));
    world.spawn(join.player, Walker{.position = centre_of(start), .tick_rate = world.tick_rate()});
  }
  for (const PlayerId player : frame.leaves()) world.despawn(walker_id(player));
}

void pass_on_chat(World& world, const Frame& frame) {
  for (const auto& [player, chat] : frame.commands()) {
    // Checked again, as a relay room has no `allows`.
    if (is_chat(chat.text)) world.emit_confirmed(event::Said{player, chat.text});
  }
}

// Of equal scores, the earlier player's leads.
void rank_leaders(World& world, const Frame& frame) {
  auto& leaders = world.shared.leaders;
  leaders = {};
  for (const auto& [id, entity] : world.entities()) {
    const Walker* walker = std::get_if<Walker>(&entity);
    if (!walker || walker->score <= leaders.back().score) continue;
    if (std::ranges::count(frame.leaves(), id.spawner) > 0) continue;
    leaders.back() = {id.spawner, walker->score};
    for (std::size_t place = leaders.size() - 1; place > 0 && leaders[place].score > leaders[place - 1].score;
         --place) {
      std::swap(leaders[place], leaders[place - 1]);
    }
  }
}

void start_round(World& world) {
  const int ticks = world.settings().round_seconds * world.tick_rate();
  world.shared = {.round = world.shared.round + 1, .round_end = world.tick() + ticks};
  for (auto& [id, entity] : world.entities()) {
    if (Walker* walker = std::get_if<Walker>(&entity)) walker->score = 0;
  }
}

}  // namespace

void Walk::referee(World& world, const Frame& frame) {
  seat_players(world, frame);
  pass_on_chat(world, frame);

  const bool opening = world.shared.round == 0;
  const bool new_second = world.tick().value % world.tick_rate() == 0;
  const bool round_over = !opening && world.tick() >= world.shared.round_end;

  if (opening || new_second) GemPlots{world}.sow(opening ? 1 : seconds_to_regrow_a_gem);
  if (new_second || round_over || !frame.leaves().empty()) rank_leaders(world, frame);
  if (round_over) world.emit_confirmed(event::RoundEnded{world.shared.leaders.front()});
  if (opening || round_over) start_round(world);
}

}  // namespace walk
