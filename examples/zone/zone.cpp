#include "zone/zone.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace zone {

void Zone::step(World& world, const Frame& frame) {
  constexpr float speed = 6.0F / tick_rate;
  for (auto& row : world.entities()) {
    auto* character = std::get_if<Character>(&row.value);
    if (!character) continue;
    const Input& input = frame.input(row.id.spawner);
    character->x = std::clamp(character->x + input.x * speed, -half_width, half_width);
    character->y = std::clamp(character->y + input.y * speed, -half_width, half_width);
  }
}

// NaN and infinity fail this too.
bool Zone::valid(const Input& input) { return std::hypot(input.x, input.y) <= 1.001F; }

netcore::Presence Zone::presence(const Entity& entity) {
  const double sight = std::holds_alternative<Character>(entity) ? 20 : 0;
  return std::visit([sight](const auto& thing) { return netcore::Presence{thing.x, thing.y, sight}; }, entity);
}

const Character* character_of(const World& world, netcore::PlayerId player) {
  return std::get_if<Character>(world.find({player, 1}));
}

void seek_gold(Client& client) {
  const World* world = client.predicted();
  const Character* me = world ? character_of(*world, client.player()) : nullptr;
  if (!me) return;

  Zone::Input input;
  float nearest = std::numeric_limits<float>::max();
  for (const auto& row : world->entities()) {
    const auto* chest = std::get_if<Chest>(&row.value);
    const float distance = chest ? std::max(std::hypot(chest->x - me->x, chest->y - me->y), 1.0F) : nearest;
    if (distance >= nearest) continue;
    nearest = distance;
    input = {(chest->x - me->x) / distance, (chest->y - me->y) / distance};
  }
  client.set_input(input);
}

}  // namespace zone

template netcore::CompiledRules netcore::make_rules(zone::Zone);
