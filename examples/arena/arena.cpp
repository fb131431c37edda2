#include "arena/arena.hpp"

#include <algorithm>

namespace arena {
namespace {

constexpr Fixed run_speed = Fixed::ratio(6, tick_rate);
constexpr Fixed bullet_speed = Fixed::ratio(24, tick_rate);
constexpr int bullet_ticks = tick_rate / 2;
constexpr int most_crates = 4;

constexpr Team rival_of(Team team) { return team == Team::red ? Team::blue : Team::red; }
constexpr std::size_t index_of(Team team) { return static_cast<std::size_t>(team); }

// A player's first two spawns, so their ids are known.
constexpr netcore::EntityId fighter_id(PlayerId player) { return {player, 1}; }
constexpr netcore::EntityId pouch_id(PlayerId player) { return {player, 2}; }

template <class Kind, class Visitor>
void for_each(World& world, Visitor visit) {
  for (auto& row : world.entities()) {
    if (Kind* thing = std::get_if<Kind>(&row.value)) visit(row.id, *thing);
  }
}

netcore::Presence presence_at(Vec2 place) { return {.x = place.x.to_double(), .y = place.y.to_double()}; }

Vec2 on_field(Vec2 place) {
  return {std::clamp(place.x, fighter_radius, field_size.x - fighter_radius),
          std::clamp(place.y, fighter_radius, field_size.y - fighter_radius)};
}

Fighter fresh_fighter(PlayerId player, Team team) {
  const Fixed x = team == Team::red ? Fixed{2} : field_size.x - Fixed{2};
  return {.team = team, .position = {x, Fixed{5 + 2 * static_cast<int>(player.value % 8)}}};
}

// `allows` saw the world before the tick, so an order must be harmless if it comes twice in one.
void obey(World& world, PlayerId player, Order order) {
  for (Slot& slot : world.shared.slots) slot.ready |= order == Order::ready && slot.player == player;
  auto* fighter = std::get_if<Fighter>(world.find(fighter_id(player)));
  if (fighter && order == Order::shield) fighter->recharge = shield_cycle;
}

void control(World& world, const Frame& frame, PlayerId player, Fighter& fighter) {
  const Arena::Input& input = frame.input(player);
  fighter.velocity = normalized(Vec2{Fixed{input.x}, Fixed{input.y}}) * run_speed;

  auto* pouch = std::get_if<Pouch>(world.find(pouch_id(player)));
  if (!pouch || pouch->rounds == 0 || frame.presses(player, &Arena::Input::fire) == 0) {
    // Ids count a player's spawns. Using one up on every tick keeps a bullet's from telling how many were fired.
    world.despawn(world.spawn(player, Bullet{}));
    return;
  }
  --pouch->rounds;
  const Vec2 velocity = unit_vector(Fixed::pi() * input.aim / 128) * bullet_speed;
  world.spawn(player, Bullet{fighter.team, fighter.position, velocity, world.tick() + bullet_ticks});
}

void wound(Fighter& fighter) {
  if (!fighter.shielded()) fighter.health = std::max(fighter.health - 1, 0);
}

// The enemy that a shot meets first, or else the one that it misses most narrowly.
Verdict judge(std::span<const netcore::WithId<Arena::Entity>> targets, const Fighter& shooter, Vec2 aim) {
  Verdict verdict{.muzzle = shooter.position, .aim = aim};
  const Vec2 ahead = normalized(aim - shooter.position);
  std::pair best{Fixed::highest(), Fixed::highest()};
  for (const auto& [id, entity] : targets) {
    const auto* enemy = std::get_if<Fighter>(&entity);
    if (!enemy || enemy->team == shooter.team || !within(enemy->position, shooter.position, rifle_range)) continue;
    const Vec2 way = enemy->position - shooter.position;
    const std::pair miss_and_distance{std::max(abs(cross(ahead, way)) - fighter_radius, Fixed{}), dot(ahead, way)};
    if (miss_and_distance.second <= Fixed{} || miss_and_distance >= best) continue;
    best = miss_and_distance;
    verdict.hit = best.first == Fixed{};
    verdict.target = id.spawner;
    verdict.judged_at = enemy->position;
  }
  return verdict;
}

void fire_rifle(World& world, PlayerId player, const Fighter& shooter, Vec2 aim) {
  const Arena::Settings& settings = world.settings();
  auto* pouch = std::get_if<Pouch>(world.find(pouch_id(player)));
  if (!pouch || pouch->rounds == 0) return;
  if (!settings.practice) --pouch->rounds;

  // All of the lag compensation is this call. The wound goes to the target as it is now.
  Verdict verdict =
      settings.compensates ? judge(world.as_seen_by(player), shooter, aim) : judge(world.entities(), shooter, aim);
  if (auto* target = std::get_if<Fighter>(verdict.target ? world.find(fighter_id(verdict.target)) : nullptr)) {
    verdict.present_at = target->position;
    if (verdict.hit && !settings.practice) wound(*target);
  }

  const Fixed reach = verdict.hit ? length(verdict.judged_at - shooter.position) : rifle_range;
  const Tracer tracer{shooter.position, shooter.position + normalized(aim - shooter.position) * reach};
  world.emit_from(fighter_id(player), tracer, presence_at(shooter.position));
  world.emit_confirmed(verdict, {.owner = player});
}

void shove_apart(Fighter& one, Fighter& other) {
  if (!within(one.position, other.position, fighter_radius * 2)) return;
  const Vec2 gap = other.position - one.position;
  const Vec2 away = gap == Vec2{} ? Vec2{Fixed{1}, Fixed{}} : normalized(gap);
  const Vec2 shove = away * (fighter_radius - length(gap) / 2);
  one.position = on_field(one.position - shove);
  other.position = on_field(other.position + shove);
}

void fly(World& world, netcore::EntityId id, const Bullet& bullet) {
  if (world.tick() >= bullet.spent_at) world.despawn(id);
  for_each<Fighter>(world, [&](netcore::EntityId /*target*/, Fighter& fighter) {
    if (fighter.team == bullet.team || !within(fighter.position, bullet.position, fighter_radius)) return;
    if (!world.despawn(id)) return;
    wound(fighter);
    world.emit(Spark{bullet.position}, presence_at(bullet.position));
  });
}

void pick_up(World& world, netcore::EntityId id, const Crate& crate) {
  for_each<Fighter>(world, [&](netcore::EntityId taker, const Fighter& fighter) {
    if (!within(fighter.position, crate.position, Fixed{1}) || !world.despawn(id)) return;
    if (auto* pouch = std::get_if<Pouch>(world.find(pouch_id(taker.spawner)))) {
      pouch->rounds = std::min(pouch->rounds + 10, most_rounds);
    }
  });
}

void seat_players(World& world, const Frame& frame) {
  std::vector<Slot>& slots = world.shared.slots;
  for (const auto& [player, pouch] : frame.joins()) {
    const Team team =
        2 * std::ranges::count(slots, Team::red, &Slot::team) > std::ssize(slots) ? Team::blue : Team::red;
    slots.push_back({player, team});
    world.spawn(player, fresh_fighter(player, team));
    world.spawn(player, pouch);
  }
  for (const PlayerId player : frame.leaves()) {
    std::erase_if(slots, [player](Slot slot) { return slot.player == player; });
    world.despawn_all(player);
  }
}

bool has_players(const World& world, Team team) {
  return std::ranges::count(world.shared.slots, team, &Slot::team) > 0;
}

void start_when_ready(World& world) {
  const std::vector<Slot>& slots = world.shared.slots;
  if (std::ssize(slots) < world.settings().players_to_start || !std::ranges::all_of(slots, &Slot::ready)) return;
  if (!has_players(world, Team::red) || !has_players(world, Team::blue)) return;
  world.shared.phase = Phase::fighting;
  world.set_joinable(false);
}

void drop_crate(World& world) {
  int crates = 0;
  for_each<Crate>(world, [&crates](netcore::EntityId /*id*/, const Crate& /*crate*/) { ++crates; });
  netcore::Dice dice = world.dice();
  if (crates == most_crates || !dice.one_in(2 * tick_rate)) return;
  world.spawn(
      Crate{{Fixed{dice.between(8, field_size.x.floor() - 8)}, Fixed{dice.between(2, field_size.y.floor() - 2)}}});
}

void declare_winner(World& world, Team team) {
  world.shared.phase = Phase::over;
  world.shared.winner = team;
  world.finish();
}

void count_deaths(World& world) {
  for_each<Fighter>(world, [&world](netcore::EntityId id, Fighter& fighter) {
    if (fighter.health > 0) return;
    const Team scorer = rival_of(fighter.team);
    if (++world.shared.score.at(index_of(scorer)) >= world.settings().winning_score) declare_winner(world, scorer);
    netcore::Teleports respawns = fighter.respawns;
    respawns.mark();
    fighter = fresh_fighter(id.spawner, fighter.team);
    fighter.respawns = respawns;
  });
}

}  // namespace

void Arena::step(World& world, const Frame& frame) {
  for (const auto& [player, order] : frame.commands()) obey(world, player, order);
  if (world.shared.phase != Phase::fighting) return;

  for_each<Fighter>(world, [&](netcore::EntityId id, const Fighter& fighter) {
    for (const Vec2 aim : frame.presses(id.spawner, &Input::rifle)) fire_rifle(world, id.spawner, fighter, aim);
  });
  for_each<Fighter>(world, [&](netcore::EntityId id, Fighter& fighter) { control(world, frame, id.spawner, fighter); });
  for (auto& row : world.entities()) coast(row.value);
  for_each<Fighter>(world, [&](netcore::EntityId id, Fighter& one) {
    for_each<Fighter>(world, [&](netcore::EntityId other_id, Fighter& other) {
      if (id < other_id) shove_apart(one, other);
    });
  });
  for_each<Bullet>(world, [&](netcore::EntityId id, const Bullet& bullet) { fly(world, id, bullet); });
  for_each<Crate>(world, [&](netcore::EntityId id, const Crate& crate) { pick_up(world, id, crate); });
}

void Arena::referee(World& world, const Frame& frame) {
  if (world.shared.phase == Phase::fighting) {
    drop_crate(world);
    count_deaths(world);
  }
  for (const auto& [player, order] : frame.commands()) {
    const Slot* slot = slot_of(world, player);
    if (slot && order == Order::surrender) declare_winner(world, rival_of(slot->team));
  }
  seat_players(world, frame);
  if (world.shared.phase == Phase::gathering) start_when_ready(world);
  for (const Team team : {Team::red, Team::blue}) {
    if (world.shared.phase == Phase::fighting && !has_players(world, team)) declare_winner(world, rival_of(team));
  }
}

bool Arena::allows(const World& world, PlayerId player, Order order) {
  const Fighter* fighter = fighter_of(world, player);
  if (!fighter) return false;
  const bool fighting = world.shared.phase == Phase::fighting;
  switch (order) {
    case Order::ready: return !slot_of(world, player)->ready;
    case Order::shield: return fighting && fighter->recharge == 0;
    case Order::surrender: return fighting;
  }
  return false;
}

netcore::Presence Arena::presence(const Entity& entity) {
  if (const auto* fighter = std::get_if<Fighter>(&entity)) {
    netcore::Presence lookout = presence_at(fighter->position);
    lookout.sight = sight;
    lookout.team = 1 + static_cast<std::uint32_t>(fighter->team);
    return lookout;
  }
  if (const auto* bullet = std::get_if<Bullet>(&entity)) return presence_at(bullet->position);
  if (const auto* crate = std::get_if<Crate>(&entity)) return presence_at(crate->position);
  return {.audience = netcore::Audience::owner};
}

void Arena::coast(Entity& entity) {
  if (auto* bullet = std::get_if<Bullet>(&entity)) bullet->position += bullet->velocity;
  if (auto* fighter = std::get_if<Fighter>(&entity)) {
    fighter->position = on_field(fighter->position + fighter->velocity);
    fighter->recharge = std::max(fighter->recharge - 1, 0);
  }
}

const Fighter* fighter_of(const World& world, PlayerId player) {
  return std::get_if<Fighter>(world.find(fighter_id(player)));
}

const Pouch* pouch_of(const World& world, PlayerId player) { return std::get_if<Pouch>(world.find(pouch_id(player))); }

const Slot* slot_of(const World& world, PlayerId player) {
  const auto slot = std::ranges::find(world.shared.slots, player, &Slot::player);
  return slot == world.shared.slots.end() ? nullptr : &*slot;
}

std::string name_of(Team team) { return team == Team::red ? "red" : "blue"; }

std::string result_of(const Arena::Shared& shared) {
  const auto score_of = [&shared](Team team) { return std::to_string(shared.score.at(index_of(team))); };
  return name_of(shared.winner) + " wins, " + score_of(shared.winner) + " to " + score_of(rival_of(shared.winner));
}

std::uint8_t aim_along(Vec2 direction) {
  return static_cast<std::uint8_t>((atan2(direction.y, direction.x) * 128 / Fixed::pi()).round());
}

netcore::LobbyOptions lobby(netcore::Mode modes) {
  return {.rooms = {.tick_rate = tick_rate, .size = 8, .spectators = 0, .modes = modes}};
}

void Bot::play(Client& client) {
  if (client.status() != netcore::Status::playing) return;
  const World& world = *client.view();
  const Fighter* me = fighter_of(world, client.player());
  if (!me || world.tick() < next_thought_) return;
  next_thought_ = world.tick() + dice_.between(10, 30);

  const auto drift = [this](Fixed to_middle) {
    return dice_.one_in(2) ? dice_.between(-1, 1) : std::clamp(to_middle.round(), -1, 1);
  };
  input_.x = drift(field_size.x / 2 - me->position.x);
  input_.y = drift(field_size.y / 2 - me->position.y);
  for (const Slot& slot : world.shared.slots) {
    const Fighter* enemy = slot.team == me->team ? nullptr : fighter_of(world, slot.player);
    if (!enemy || !within(enemy->position, me->position, Fixed::from_double(sight))) continue;
    input_.aim = aim_along(enemy->position - me->position);
    const Vec2 tremor{Fixed{}, Fixed::ratio(dice_.between(-15, 15), 10)};
    dice_.one_in(2) ? input_.fire.press() : input_.rifle.press(enemy->position + tremor);
    break;
  }
  const bool ready = slot_of(world, client.player())->ready;
  if (!ready || (me->health == 1 && me->recharge == 0)) client.send(ready ? Order::shield : Order::ready);
  client.set_input(input_);
}

}  // namespace arena

template netcore::CompiledRules netcore::make_rules(arena::Arena);
