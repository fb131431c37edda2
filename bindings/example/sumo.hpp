// Sumo: collect coins, and shove the others out of the ring, which costs them half of theirs. The same rules are
// beside this file in C#, Dart and GDScript. They compute in whole numbers, so all four agree to the bit.
#pragma once

#include <algorithm>
#include <netcore/netcore.hpp>
#include <netcore/values.hpp>

struct Sumo {
  static constexpr netcore::GameId id{"sumo", 1};
  static constexpr int ring = 3000, girth = 440, coin_reach = 320, top_speed = 400, round_ticks = 1800;

  struct Input {
    int x = 0, y = 0;
    netcore::Presses dash;

    void serialize(auto& archive) {
      archive(netcore::field("x", x, -1, 1), netcore::field("y", y, -1, 1), netcore::field("dash", dash));
    }
  };

  struct Wrestler {
    netcore::Fixed x, y;
    int vx = 0, vy = 0, rest = 0, coins = 0;
    netcore::Teleports falls;

    void serialize(auto& archive) {
      using netcore::field;
      archive(field("x", x), field("y", y), field("vx", vx, -top_speed, top_speed),
              field("vy", vy, -top_speed, top_speed), field("rest", rest, 0, 30), field("coins", coins),
              field("falls", falls));
    }
  };

  struct Coin {
    netcore::Fixed x, y;

    void serialize(auto& archive) { archive(netcore::field("x", x), netcore::field("y", y)); }
  };

  using Entity = std::variant<Wrestler, Coin>;

  struct Shared {
    std::uint32_t champion = 0;  // of the last round

    void serialize(auto& archive) { archive(netcore::field("champion", champion)); }
  };

  enum class What : std::uint8_t { bump, coin, fall };

  struct Event {
    What what = What::bump;
    netcore::Fixed x, y;

    void serialize(auto& archive) {
      archive(netcore::field("what", what, What::bump, What::fall), netcore::field("x", x), netcore::field("y", y));
    }
  };

  using World = netcore::World<Sumo>;

  static void step(World& world, const netcore::Frame<Sumo>& frame) {
    for (const auto& join : frame.joins()) world.spawn(join.player, placed<Wrestler>(world, {join.player, 1}, 1200));
    for (const netcore::PlayerId player : frame.leaves()) world.despawn_all(player);
    for (auto& [key, entity] : world.entities()) {
      auto* one = std::get_if<Wrestler>(&entity);
      if (!one) continue;
      const Input& input = frame.input(key.spawner);
      const bool dashes = one->rest == 0 && frame.presses(key.spawner, &Input::dash) > 0;
      one->rest = dashes ? 30 : std::max(one->rest - 1, 0);
      push(*one, input.x * (dashes ? 130 : 7) - one->vx / 12, input.y * (dashes ? 130 : 7) - one->vy / 12);
      one->x += netcore::Fixed{one->vx};
      one->y += netcore::Fixed{one->vy};
      for (auto& [other_key, other] : world.entities()) {
        if (other_key < key && std::holds_alternative<Wrestler>(other)) bump(world, *one, std::get<Wrestler>(other));
      }
    }
  }

  static void referee(World& world, const netcore::Frame<Sumo>& /*frame*/) {
    const bool round_ends = world.tick().value % round_ticks == 0;
    int most = 0;
    for (auto& [key, entity] : world.entities()) {
      auto* one = std::get_if<Wrestler>(&entity);
      if (!one) continue;
      for (const auto& [prize, other] : world.entities()) {
        const auto* coin = std::get_if<Coin>(&other);
        if (!coin || !is_within(coin->x - one->x, coin->y - one->y, coin_reach) || !world.despawn(prize)) continue;
        ++one->coins;
        world.emit_confirmed({What::coin, coin->x, coin->y});
      }
      if (!is_within(one->x, one->y, ring)) {
        world.emit_confirmed({What::fall, one->x, one->y});
        const auto back = placed<Wrestler>(world, key, 1200);
        *one = {.x = back.x, .y = back.y, .coins = one->coins / 2, .falls = one->falls};
        one->falls.mark();
      }
      if (round_ends && one->coins > most) world.shared.champion = key.spawner.value;
      most = std::max(most, one->coins);
      if (round_ends) one->coins = 0;
    }
    const bool few_coins = world.entities().size() < world.players().size() + 5;
    if (world.tick().value % 30 == 0 && few_coins) world.spawn(placed<Coin>(world, {}, 2000));
  }

 private:
  template <class Thing>
  static Thing placed(const World& world, netcore::EntityId key, int spread) {
    netcore::Dice dice = world.dice(key);
    return {netcore::Fixed{dice.between(-spread, spread)}, netcore::Fixed{dice.between(-spread, spread)}};
  }

  static bool is_within(netcore::Fixed x, netcore::Fixed y, std::int64_t reach) {
    return std::int64_t{x.floor()} * x.floor() + std::int64_t{y.floor()} * y.floor() < reach * reach;
  }

  static void push(Wrestler& one, int x, int y) {
    one.vx = std::clamp(one.vx + x, -top_speed, top_speed);
    one.vy = std::clamp(one.vy + y, -top_speed, top_speed);
  }

  static void bump(World& world, Wrestler& one, Wrestler& other) {
    if (!is_within(other.x - one.x, other.y - one.y, girth)) return;
    const int x = (other.x - one.x).floor(), y = (other.y - one.y).floor();
    const int closing = (one.vx - other.vx) * x + (one.vy - other.vy) * y, span = 4 * (x * x + y * y);
    if (closing <= 0) return;
    push(one, -5 * closing * x / span, -5 * closing * y / span);
    push(other, 5 * closing * x / span, 5 * closing * y / span);
    world.emit({What::bump, one.x + netcore::Fixed{x / 2}, one.y + netcore::Fixed{y / 2}});
  }
};
