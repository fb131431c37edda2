// The rules that need the whole world, or dice that a state client must not foresee.
#include "rules/rounds.hpp"

namespace walk {
namespace {

void take_commands(World& world, const Frame& frame) {
  for (const auto& [player, command] : frame.commands()) {
    if (command.text.empty()) obey(world, player, command.order);
    // Checked again, as a relay room has no `allows`.
    if (is_chat(command.text)) world.emit_confirmed(event::Said{player, command.text});
  }
}

void seat_players(World& world, const Frame& frame) {
  const Map& map = map_of(world);
  for (const Frame::Join& join : frame.joins()) {
    world.spawn(join.player, Walker{.position = centre_of(find_start(map, world.dice(walker_id(join.player)))),
                                    .tick_rate = world.tick_rate(),
                                    .on_first_map = &map == &world.settings().map,
                                    .classic = world.settings().classic});
  }
  for (const PlayerId player : frame.leaves()) world.despawn(walker_id(player));
}

}  // namespace

void Walk::referee(World& world, const Frame& frame) {
  take_commands(world, frame);
  keep_time(world, frame);
  seat_players(world, frame);  // last, as the map may have changed
}

}  // namespace walk
