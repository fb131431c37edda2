#include "hunt.hpp"

namespace c_api_test {

using netcore::Fixed;

void Hunt::step(netcore::World<Hunt>& world, const netcore::Frame<Hunt>& frame) {
  for (const auto& join : frame.joins()) {
    world.spawn(join.player, Hunter{.gold = join.profile.value + world.settings().value});
  }
  for (const netcore::PlayerId player : frame.leaves()) world.despawn_all(player);
  for (auto& [key, entity] : world.entities()) {
    auto* hunter = std::get_if<Hunter>(&entity);
    if (!hunter) continue;
    hunter->x += Fixed{frame.input(key.spawner).pace};
    for (int jump = frame.presses(key.spawner, &Input::jump); jump > 0; --jump) hunter->jumps.mark();
  }
}

void Hunt::referee(netcore::World<Hunt>& world, const netcore::Frame<Hunt>& frame) {
  for (const auto& [key, entity] : world.entities()) {
    if (entity.index() == 1 && world.dice(key).between(1, 20) == 1) world.despawn(key);
  }
  for (const auto& sent : frame.commands()) {
    Fixed sum;
    for (const auto& [key, seen] : world.as_seen_by(sent.player)) sum += std::get<Hunter>(seen).x;
    world.spawn(Gem{sum});
    world.emit_reliable(sum.floor(), {.owner = sent.player});
  }
}

netcore::Presence Hunt::presence(const Entity& entity) {
  return {.x = std::visit([](const auto& held) { return held.x.to_double(); }, entity), .sight = 100};
}

namespace {

constexpr std::int32_t one_unit = 65536;

const netcore_field card_fields[] = {{NETCORE_FIELD(Card, value, RANGED), .high = 100}};
const netcore_field event_fields[] = {{.name = "sum", .type = NETCORE_FIELD_INT, .size = 4}};
const netcore_field input_fields[] = {{NETCORE_FIELD(PlainInput, pace, RANGED), .low = -9, .high = 9},
                                      {NETCORE_FIELD(PlainInput, jump, PRESSES)}};
const netcore_field entity_fields[] = {
    {NETCORE_FIELD(PlainEntity, kind, KIND), .high = 1},
    {NETCORE_FIELD(PlainEntity, x, FIXED)},
    {NETCORE_FIELD(PlainEntity, gold, INT), .kinds = 1, .audience = NETCORE_AUDIENCE_OWNER},
    {NETCORE_FIELD(PlainEntity, jumps, TELEPORTS), .kinds = 1}};
const netcore_field sample_fields[] = {
    {NETCORE_FIELD(PlainSample, flag, BOOL)},
    {NETCORE_FIELD(PlainSample, ranged, RANGED), .low = -5, .high = 5},
    {NETCORE_FIELD(PlainSample, int32, INT)},
    {NETCORE_FIELD(PlainSample, uint32, UINT)},
    {NETCORE_FIELD(PlainSample, int64, INT)},
    {NETCORE_FIELD(PlainSample, fixed, FIXED)},
    {NETCORE_FIELD(PlainSample, quantized, QUANTIZED), .per_unit = 100, .low = -10, .high = 10},
    {NETCORE_FIELD(PlainSample, angle, ANGLE)},
    {NETCORE_FIELD(PlainSample, float32, FLOAT)},
    {NETCORE_FIELD(PlainSample, float64, FLOAT)},
    {NETCORE_FIELD(PlainSample, text, TEXT)},
    {"cards", NETCORE_FIELD_LIST, offsetof(PlainSample, count), 1, 0, 0, 3, 0, 1, sizeof(Card)},
    {"value", NETCORE_FIELD_RANGED, offsetof(PlainSample, cards), sizeof(int), 0, 0, 100}};
const PlainSample plain_sample{true, -3,  -16384,         -70000, -98304,    225, 4'000'000'000, -5'000'000'000'000,
                               0.5,  0.1, "h\xc3\xa9llo", 2,      {{7}, {9}}};

netcore_result outcome(void* user, const char* hook) {
  return static_cast<PlainHunt*>(user)->broken == hook ? netcore_fail("it is broken") : NETCORE_OK;
}

std::span<PlainEntity> values_in(const netcore_entities& entities) {
  return {static_cast<PlainEntity*>(entities.values), entities.count};
}

netcore_result plain_step(void* user, const netcore_world* world, const netcore_frame* frame) {
  static_cast<PlainHunt*>(user)->last_step = world->step;
  for (std::uint32_t index = 0; index < frame->join_count; ++index) {
    const int gold =
        static_cast<const Card*>(frame->profiles)[index].value + static_cast<const Card*>(world->settings)->value;
    const PlainEntity hunter{.gold = gold};
    netcore_spawn(world->step, frame->joins[index], &hunter, nullptr);
  }
  for (const std::uint32_t player : std::span{frame->leaves, frame->leave_count})
    netcore_despawn_all(world->step, player);
  for (std::uint32_t row = 0; row < world->entities.count; ++row) {
    PlainEntity& hunter = values_in(world->entities)[row];
    if (hunter.kind != 0) continue;
    const void *held = nullptr, *before = nullptr;
    netcore_input(world->step, static_cast<std::uint32_t>(world->entities.ids[row] >> 32U), &held, &before);
    const auto* input = static_cast<const PlainInput*>(held);
    hunter.x += input->pace * one_unit;
    hunter.jumps += static_cast<std::uint8_t>(input->jump - static_cast<const PlainInput*>(before)->jump);
  }
  return outcome(user, "step");
}

netcore_result plain_referee(void* user, const netcore_world* world, const netcore_frame* frame) {
  for (std::uint32_t row = 0; row < world->entities.count; ++row) {
    std::uint64_t dice = 0;
    std::int32_t roll = 0;
    netcore_dice(world->step, world->entities.ids[row], &dice);
    netcore_roll(&dice, 1, 20, &roll);
    if (values_in(world->entities)[row].kind == 1 && roll == 1) netcore_despawn(world->step, world->entities.ids[row]);
  }
  for (const std::uint32_t sender : std::span{frame->senders, frame->command_count}) {
    netcore_entities seen{};
    netcore_as_seen_by(world->step, sender, &seen);
    PlainEntity gem{.kind = 1};
    for (const PlainEntity& hunter : values_in(seen)) gem.x += hunter.x;
    netcore_spawn(world->step, 0, &gem, nullptr);
    const std::int32_t sum = gem.x >> 16;
    const netcore_presence to{.owner = sender};
    if (netcore_emit(world->step, &sum, NETCORE_DELIVERY_RELIABLE, &to, 0) < 0) return netcore_fail(netcore_error());
  }
  if (const auto& extra = static_cast<PlainHunt*>(user)->in_referee) extra();
  return outcome(user, "referee");
}

}  // namespace

netcore_rules PlainHunt::rules() {
  netcore_rules rules{sizeof rules,
                      1,
                      "hunt",
                      this,
                      NETCORE_TYPE(PlainInput, input_fields),
                      NETCORE_TYPE(PlainEntity, entity_fields),
                      NETCORE_TYPE(PlainSample, sample_fields)};
  rules.shared.blank = &plain_sample;
  rules.settings = rules.command = rules.profile = NETCORE_TYPE(Card, card_fields);
  rules.event = NETCORE_TYPE(std::int32_t, event_fields);
  rules.private_events = true;
  rules.step = plain_step;
  rules.referee = plain_referee;
  rules.valid = [](void* user, const void* input, bool* answer) {
    *answer = static_cast<const PlainInput*>(input)->pace != 7;
    return outcome(user, "valid");
  };
  rules.allows = [](void* user, const netcore_world*, std::uint32_t, const void* shot, bool* answer) {
    *answer = static_cast<const Card*>(shot)->value != 13;
    return outcome(user, "allows");
  };
  rules.can_be_hit = [](void* user, const void* entity, bool* answer) {
    *answer = static_cast<const PlainEntity*>(entity)->kind == 0;
    return outcome(user, "can_be_hit");
  };
  rules.presence = [](void* user, const void* entity, const void*, netcore_presence* answer) {
    *answer = {.x = static_cast<const PlainEntity*>(entity)->x / double{one_unit}, .sight = 100};
    return outcome(user, "presence");
  };
  rules.release = [](void* user) { ++static_cast<PlainHunt*>(user)->releases; };
  return rules;
}

}  // namespace c_api_test
