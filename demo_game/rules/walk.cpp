#include "rules/walk.hpp"

#include "netcore/text.hpp"
#include "rules/bump.hpp"
#include "rules/gems.hpp"

namespace walk {

void Walk::step(World& world, const Frame& frame) {
  const Map& map = map_of(world);
  GemPlots gems{world};
  std::vector<Dash> dashes;
  for (auto& [entity_id, entity] : world.entities()) {
    Walker* walker = std::get_if<Walker>(&entity);
    if (!walker) continue;
    const PlayerId player = entity_id.spawner;
    const Vec2 from = walker->position;

    steer(*walker, frame.input(player).move);
    if (frame.presses(player, &Input::dash) > 0 && start_dash(*walker)) {
      world.emit(event::Dashed{player}, seen_at(from, player));
    }
    if (walker->dashing() && !walker->classic) dashes.push_back({player, walker, from});
    advance(*walker, map);
    gems.pick_up(player, *walker, from);
  }
  bump(world, dashes);
}

// On a later map it knows no walls, so there a walker who meets one is news.
void Walk::coast(Entity& entity, const Settings& settings) {
  static const Map open_field{max_map_side, max_map_side};
  if (Walker* walker = std::get_if<Walker>(&entity)) advance(*walker, walker->on_first_map ? settings.map : open_field);
}

bool Walk::can_be_hit(const Entity& entity) {
  const Walker* walker = std::get_if<Walker>(&entity);
  return walker != nullptr && !walker->classic;
}

bool Walk::valid(const Input& input) { return input.move <= Direction::north_east; }

bool Walk::allows(const World& world, PlayerId /*player*/, const Command& command) {
  if (is_chat(command)) return walk::is_chat(command.text);
  if (std::holds_alternative<order::Ready>(command.order)) return world.settings().waiting_room;
  return std::holds_alternative<order::Rewind>(command.order);
}

netcore::Presence Walk::presence(const Entity& entity, const Settings& settings) {
  const Vec2 position = position_of(entity);
  const double sight = std::holds_alternative<Walker>(entity) ? settings.sight : 0;
  return {.x = position.x.to_double(), .y = position.y.to_double(), .sight = sight};
}

const Walker* find_walker(const World& world, PlayerId player) {
  return std::get_if<Walker>(world.find(walker_id(player)));
}

const Map& map_of(const World& world) {
  const std::optional<Evening>& evening = world.shared.evening;
  return evening && evening->map ? *evening->map : world.settings().map;
}

Vec2 position_of(const Walk::Entity& entity) {
  const Walker* walker = std::get_if<Walker>(&entity);
  return walker ? walker->position : centre_of(std::get<Gem>(entity).tile);
}

netcore::Presence seen_at(Vec2 place, PlayerId player) {
  return {.x = place.x.to_double(), .y = place.y.to_double(), .audience = netcore::Audience::nearby, .owner = player};
}

bool is_chat(std::string_view text) {
  return !text.empty() && text.size() <= max_chat_bytes && netcore::is_printable(text);
}

}  // namespace walk

template netcore::CompiledRules netcore::make_rules(walk::Walk);
