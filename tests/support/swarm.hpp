// A game with all that the state feed must cope with: motion that `coast` explains and motion that it does not, private
// fields, parents, priorities, fields of changing shape, and levels.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "netcore/values.hpp"
#include "netcore/world.hpp"

namespace test_support {

struct Bee {
  netcore::Fixed x;
  netcore::Fixed glide;  // per tick; `coast` knows it
  float y = 0;
  int climb = 0;               // per tick; only the referee knows it
  netcore::Rotation attitude;  // it turns with `y`
  std::uint32_t noise = 0;
  bool buzzes = false;  // its noise is new on every tick
  int level = 0;
  int priority = 1;
  int sight = 0;
  netcore::PlayerId owner;
  std::uint32_t team = 0;
  std::optional<netcore::EntityId> parent;
  std::string name;

  bool has_secrets = false;
  int plan = 0;
  int ammo = 0;
  netcore::Fixed boost;  // `coast` lets it fade, and adds it to `x`

  template <class Archive>
  void serialize(Archive& archive) {
    using netcore::Audience;
    archive(x, glide, y, climb, attitude, noise, buzzes, level, priority, sight, owner, team, parent, name,
            has_secrets);
    if (has_secrets) archive(netcore::only_for(Audience::team, plan), netcore::only_for(Audience::owner, ammo, boost));
  }
};

struct Swarm {
  static constexpr netcore::GameId id{"swarm", 1};
  static constexpr bool send_turns = true;
  static constexpr int sight = 100;

  using Entity = Bee;

  struct Input {
    int move = 0;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(netcore::field("move", move, -1, 1));
    }
  };

  struct Shared {
    int level = 0;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(level);
    }
  };

  static void step(netcore::World<Swarm>& world, const netcore::Frame<Swarm>& frame) {
    for (const auto& join : frame.joins()) world.spawn(join.player, {.sight = sight, .owner = join.player});
    for (const netcore::PlayerId player : frame.leaves()) world.despawn_all(player);
    for (auto& [entity, bee] : world.entities()) {
      if (entity.spawner) bee.glide = netcore::Fixed::ratio(frame.input(entity.spawner).move, 4);
      coast(bee);
    }
  }

  static void coast(Bee& bee) {
    bee.x += bee.glide;
    if (!bee.has_secrets) return;
    bee.x += bee.boost;
    bee.boost = (bee.boost + netcore::Fixed::ratio(1, 64)) / 2;
  }

  static netcore::Presence presence(const Bee& bee) {
    return {.x = bee.x.to_double(),
            .sight = static_cast<double>(bee.sight),
            .owner = bee.owner,
            .team = bee.team,
            .priority = static_cast<double>(bee.priority),
            .parent = bee.parent};
  }
};

// The server's side, which a test directs.
struct SwarmKeeper : Swarm {
  std::function<void(netcore::World<Swarm>&)> script;

  void referee(netcore::World<Swarm>& world, const netcore::Frame<Swarm>& /*frame*/) const {
    for (auto& [entity, bee] : world.entities()) {
      bee.y += static_cast<float>(bee.climb) / 8;
      if (bee.climb != 0) bee.attitude = netcore::Rotation::from_quaternion({.x = bee.y / 300.0});
      if (bee.buzzes) bee.noise = static_cast<std::uint32_t>(world.dice(entity).next());
    }
    if (script) script(world);
  }
};

// Keeps about `crowd` bees about, and does something to a few of them on every tick.
inline void stir(netcore::World<Swarm>& world, std::size_t crowd) {
  netcore::Dice dice = world.dice();
  const auto bees = world.entities();
  if (dice.one_in(300)) {
    for (const auto& row : bees) {
      if (!row.id.spawner) world.despawn(row.id);
    }
    world.change_level();
  }
  for (std::size_t born = 0; born < 30 && bees.size() + born < crowd; ++born) {
    world.spawn(
        {.x = netcore::Fixed{dice.between(-130, 130)}, .climb = dice.between(-1, 1), .buzzes = !dice.one_in(3)});
  }
  for (int turn = 0; turn < 4 && !bees.empty(); ++turn) {
    auto& [entity, bee] = bees[dice.next() % bees.size()];
    const netcore::EntityId other = bees[dice.next() % bees.size()].id;
    const int roll = dice.between(0, 9);
    if (roll == 0) bee.team = static_cast<std::uint32_t>(dice.between(0, 2));
    if (roll == 1) bee.has_secrets = !dice.one_in(4);
    if (roll <= 2) bee.plan = bee.ammo = bee.has_secrets ? dice.between(1, 99) : 0;
    if (roll <= 2) bee.boost = bee.has_secrets ? netcore::Fixed::ratio(bee.ammo, 99) : netcore::Fixed{};
    if (roll == 3) bee.name = std::string(dice.one_in(40) ? 1500 : dice.next() % 20, 'z');
    if (entity.spawner) continue;
    if (roll == 4) bee.x = netcore::Fixed{dice.between(-130, 130)};
    if (roll == 5) bee.glide = netcore::Fixed::ratio(dice.between(-2, 2), 8);
    if (roll == 6) bee.parent = dice.one_in(3) ? std::nullopt : std::optional{other};
    if (roll == 7) bee.owner = netcore::PlayerId{static_cast<std::uint32_t>(dice.between(0, 3))};
    if (roll == 8) world.despawn(entity);
  }
}

}  // namespace test_support
