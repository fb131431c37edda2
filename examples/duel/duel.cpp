#include "duel/duel.hpp"

#include <algorithm>
#include <cstdlib>

namespace duel {
namespace {

constexpr std::int32_t walk_speed = 3;

Buttons held(const Fighter& fighter, std::uint32_t frame) { return fighter.tape.at(frame % tape_length); }

void start_round(State& state) {
  std::int32_t x = 0;
  for (Fighter& fighter : state.fighters) {
    fighter.x = x += stage_width / 3;
    fighter.health = full_health;
    fighter.frames_left = 0;
  }
}

void act(Fighter& fighter, const MoveTable& moves, std::uint32_t frame) {
  const Buttons now = held(fighter, frame);
  const Buttons before = held(fighter, frame - 1);
  const auto* move = std::ranges::find_if(moves, [&](const Move& one) {
    return (now & ~before & one.button) != 0 && (before & one.lead_in) == one.lead_in;
  });
  if (move != moves.end()) {
    fighter.move = static_cast<std::uint32_t>(move - moves.begin());
    fighter.frames_left = move->length;
  } else {
    const std::int32_t heading = ((now & right) != 0 ? 1 : 0) - ((now & left) != 0 ? 1 : 0);
    fighter.x = std::clamp(fighter.x + heading * walk_speed, 0, stage_width);
  }
}

void strike(const Fighter& attacker, Fighter& target, const MoveTable& moves, std::uint32_t frame) {
  const Move& move = moves.at(attacker.move);
  if (move.length - attacker.frames_left != move.startup || std::abs(attacker.x - target.x) > move.reach) return;
  const bool guarding = target.frames_left == 0 && (held(target, frame) & guard) != 0;
  target.health = std::max(target.health - (guarding ? 1 : move.damage), 0);
}

}  // namespace

void advance(State& state, const MoveTable& moves, std::array<Buttons, 2> buttons) {
  auto& [one, two] = state.fighters;
  if (one.health == 0 || two.health == 0) start_round(state);
  ++state.frame;
  one.tape.at(state.frame % tape_length) = buttons[0];
  two.tape.at(state.frame % tape_length) = buttons[1];

  for (Fighter& fighter : state.fighters) {
    if (fighter.frames_left > 0) --fighter.frames_left;
    if (fighter.frames_left == 0) act(fighter, moves, state.frame);
  }
  strike(one, two, moves, state.frame);
  strike(two, one, moves, state.frame);
  if (two.health == 0) ++one.wins;
  if (one.health == 0) ++two.wins;
}

std::string draw(const State& state) {
  constexpr std::int32_t column_width = 15;
  std::string stage(stage_width / column_width + 1, '_');
  std::string scores;
  char letter = 'a';
  for (const Fighter& fighter : state.fighters) {
    stage.at(static_cast<std::size_t>(fighter.x / column_width)) = fighter.frames_left > 0 ? '*' : letter;
    scores += std::string{"  "} + letter++ + ": health " + std::to_string(fighter.health) + ", wins " +
              std::to_string(fighter.wins);
  }
  return stage + scores + "  frame " + std::to_string(state.frame);
}

Buttons mash(netcore::Dice& dice, const State& state, std::size_t side) {
  if (dice.one_in(12)) return static_cast<Buttons>(dice.between(0, 2 * kick - 1));
  const std::int32_t gap = state.fighters.at(1 - side).x - state.fighters.at(side).x;
  if (std::abs(gap) < stock_moves[1].reach) return {};
  return gap > 0 ? right : left;
}

void Duel::step(netcore::World<Duel>& world, const netcore::Frame<Duel>& frame) const {
  // Sides go by the order of the players, so a new one means a new bout.
  if (!frame.joins().empty()) world.shared = {};
  const auto players = world.players();
  if (players.size() >= 2) advance(world.shared, moves, {frame.input(players[0].id), frame.input(players[1].id)});
}

std::uint64_t Duel::assets_hash() const {
  netcore::Dice hash{0};
  for (const std::byte byte : std::as_bytes(std::span{moves})) hash = hash.keyed(std::to_integer<std::uint64_t>(byte));
  return hash.next();
}

void play(Client& client, netcore::Dice& dice, netcore::Time now) {
  while (client.inputs_due(now) > 0) {
    const auto* world = client.predicted();
    const bool begun = world && world->players().size() >= 2;
    client.queue_input(begun ? mash(dice, world->shared, world->players()[0].id == client.player() ? 0 : 1)
                             : Buttons{});
  }
}

}  // namespace duel

template netcore::CompiledRules netcore::make_rules(duel::Duel);
