#include "zone/server_rules.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace zone {
namespace {

void open_chests(World& world, netcore::PlayerId player, Character& character) {
  for (const auto& [id, entity] : world.entities()) {
    const auto* chest = std::get_if<Chest>(&entity);
    if (!chest || std::hypot(chest->x - character.x, chest->y - character.y) > 1 || !world.despawn(id)) continue;
    character.gold += chest->gold;
    world.emit_confirmed(*chest, {.audience = netcore::Audience::owner, .owner = player});
  }
}

}  // namespace

void ServerRules::referee(World& world, const Frame& frame) {
  for (const auto& [player, character] : frame.joins()) {
    // A ticket is good for one character, so the further seats of a client get none.
    if (!character.account.empty()) world.spawn(player, character);
  }
  for (const netcore::PlayerId player : frame.leaves()) world.despawn_all(player);
  for (const auto& order : frame.commands()) world.spawn(order.command);

  for (auto& [id, entity] : world.entities()) {
    auto* character = std::get_if<Character>(&entity);
    // A leaver is saved as they were before this tick, and would take the gold into nothing.
    const bool leaving = std::ranges::count(frame.leaves(), id.spawner) > 0;
    if (character && !leaving) open_chests(world, id.spawner, *character);
  }
}

netcore::LobbyOptions lobby() {
  return {.rooms = {.tick_rate = tick_rate,
                    .spectators = 0,
                    .modes = netcore::Mode::state,
                    .seat_expiry = std::chrono::seconds{30},
                    .room_expiry = std::nullopt},
          .clients_open_rooms = false,
          .review_joins = true};
}

}  // namespace zone

template netcore::CompiledRules netcore::make_rules(zone::ServerRules);
