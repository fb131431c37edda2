// What a game's `step` and `referee` call.
#include <bit>

#include "convert.hpp"
#include "netcore/fixed.hpp"
#include "schema_simulation.hpp"

using namespace netcore;
using namespace netcore::c_api;

namespace {

template <class Work>
netcore_result in_step(netcore_handle step, Work work) noexcept {
  return catching([&] { return work(SchemaSimulation::stepping(step)); });
}

}  // namespace

netcore_result netcore_input(netcore_handle step, uint32_t player, const void** held, const void** before) {
  return in_step(step, [&](const SchemaSimulation& world) {
    if (held) *held = world.input(PlayerId{player}, false);
    if (before) *before = world.input(PlayerId{player}, true);
  });
}

netcore_result netcore_spawn(netcore_handle step, uint32_t player, const void* entity, netcore_entity_id* id) {
  return in_step(step, [&](SchemaSimulation& world) {
    const netcore_entity_id spawned = world.spawn(PlayerId{player}, entity);
    if (id) *id = spawned;
  });
}

netcore_result netcore_despawn(netcore_handle step, netcore_entity_id id) {
  return in_step(step, [&](SchemaSimulation& world) { return world.despawn(id); });
}

netcore_result netcore_despawn_all(netcore_handle step, uint32_t player) {
  return in_step(step, [&](SchemaSimulation& world) { world.despawn_all(PlayerId{player}); });
}

netcore_result netcore_emit(netcore_handle step, const void* event, netcore_delivery delivery,
                            const netcore_presence* where, netcore_entity_id source) {
  return in_step(step, [&](SchemaSimulation& world) {
    checked_enum(delivery, NETCORE_DELIVERY_RELIABLE, "delivery");
    // The frame feed would show the event to everyone, and a room must know to forbid that feed before it opens.
    if (where && !world.rules().callbacks().private_events) {
      throw std::invalid_argument{"a game that emits an event with a presence must declare private events"};
    }
    if (source != 0 && delivery != NETCORE_DELIVERY_PREDICTED) {
      throw std::invalid_argument{"only a predicted event has a source"};
    }
    const Presence presence = where ? presence_from(*where) : Presence{.audience = Audience::everyone};
    const Value value{world.rules().event, event};
    Value blank{world.rules().event};
    detail::WorldCore& core = world.core();
    if (delivery == NETCORE_DELIVERY_RELIABLE) {
      (core.relayed ? core.events : core.messages)
          .push_back(detail::make_message(value.saver(), blank.slot(), presence));
    } else {
      core.emit(value.saver(), blank.slot(), presence, delivery == NETCORE_DELIVERY_CONFIRMED);
      if (source != 0) core.events.back().source = entity_id_from(source);
    }
  });
}

netcore_result netcore_as_seen_by(netcore_handle step, uint32_t player, netcore_entities* seen) {
  return in_step(step, [&](SchemaSimulation& world) { *required(seen, "seen") = world.as_seen_by(PlayerId{player}); });
}

netcore_result netcore_dice(netcore_handle step, netcore_entity_id key, uint64_t* dice) {
  return in_step(step, [&](const SchemaSimulation& world) {
    *required(dice, "dice") = std::bit_cast<std::uint64_t>(world.core().dice(entity_id_from(key)));
  });
}

netcore_result netcore_roll(uint64_t* dice, int32_t low, int32_t high, int32_t* roll) {
  return catching([&] {
    Dice rolled{*required(dice, "dice")};
    *required(roll, "roll") = rolled.between(low, high);
    *dice = std::bit_cast<std::uint64_t>(rolled);
  });
}

netcore_result netcore_change_level(netcore_handle step) {
  return in_step(step, [](SchemaSimulation& world) { world.core().cut_at = world.tick(); });
}

netcore_result netcore_set_joinable(netcore_handle step, bool joinable) {
  return in_step(step, [&](SchemaSimulation& world) { world.core().closed = !joinable; });
}

netcore_result netcore_finish(netcore_handle step) {
  return in_step(step, [](SchemaSimulation& world) { world.core().finished = true; });
}

int32_t netcore_fixed_sqrt(int32_t value) { return sqrt(Fixed::from_raw(value)).raw(); }
int32_t netcore_fixed_sin(int32_t angle) { return sin(Fixed::from_raw(angle)).raw(); }
int32_t netcore_fixed_cos(int32_t angle) { return cos(Fixed::from_raw(angle)).raw(); }
int32_t netcore_fixed_atan2(int32_t y, int32_t x) { return atan2(Fixed::from_raw(y), Fixed::from_raw(x)).raw(); }
