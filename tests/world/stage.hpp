// A game for looking at the picture: players and a ball on a line. Whatever moves goes one unit a tick.
#pragma once

#include <cmath>
#include <cstdint>

#include "netcore/testing/match.hpp"
#include "netcore/values.hpp"

namespace stage {

using namespace netcore;

inline float wrapped(float degrees) { return std::remainder(degrees, 360.0F); }

enum class Kind : std::uint8_t { player, ball, shot, gift, gem };

struct Actor {
  Kind kind = Kind::player;
  float x = 0;
  float z = 0;
  float speed = 0;
  float health = 100;
  float yaw = 0;  // in degrees
  float pitch = 0;
  Angle aim;
  PlayerId owner;
  Teleports teleports;

  void serialize(auto& archive) { archive(kind, x, z, speed, health, yaw, pitch, aim, owner, teleports); }
};

struct Keys {
  bool walks = false;
  bool turns = false;
  bool hums = false;
  float pitch = 0;
  Angle aim;
  Presses fire;

  void serialize(auto& archive) { archive(walks, turns, hums, pitch, aim, fire); }
};

struct Order {
  enum class Verb : std::uint8_t { pause, take, spawn, respawn, teleport };

  Verb verb = Verb::pause;
  EntityId target;
  Actor actor;

  void serialize(auto& archive) { archive(verb, target, actor); }
};

struct Sound {
  enum class Cause : std::uint8_t { fire, hum, roll };

  Cause cause = Cause::fire;
  EntityId from;
  float x = 0;

  void serialize(auto& archive) { archive(cause, from, x); }
};

template <class Game>
struct StageRules {
  using Input = Keys;
  using Entity = Actor;
  using Command = Order;
  using Event = Sound;
  using Shared = bool;  // paused

  static void step(World<Game>& world, const Frame<Game>& frame) {
    for (const auto& join : frame.joins()) world.spawn(join.player, {.owner = join.player});
    for (const auto& [player, order] : frame.commands()) {
      if (order.verb == Order::Verb::pause) world.shared = true;
      if (order.verb == Order::Verb::take) world.find(order.target)->owner = player;
    }
    if (world.shared) return;
    for (auto& [entity, actor] : world.entities()) {
      if (actor.kind == Kind::player) actor.speed = frame.input(entity.spawner).walks ? 1 : 0;
      actor.x += actor.speed;
      if (actor.kind == Kind::player) play(world, frame, entity, actor);
      if (actor.kind == Kind::ball && world.tick().value % 10 == 0) {
        world.emit_from(entity, {Sound::Cause::roll, entity, actor.x});
      }
    }
  }

  static void play(World<Game>& world, const Frame<Game>& frame, EntityId entity, Actor& actor) {
    const Keys& keys = frame.input(entity.spawner);
    actor.aim = keys.aim;
    actor.pitch = keys.pitch;
    if (keys.turns) actor.yaw = wrapped(actor.yaw + 7);
    if (keys.hums && world.tick().value % 10 == 0) world.emit({Sound::Cause::hum, entity, actor.x});
    if (frame.presses(entity.spawner, &Keys::fire) > 0) {
      world.spawn(entity.spawner, {.kind = Kind::shot, .x = actor.x, .speed = 1, .owner = entity.spawner});
      world.emit({Sound::Cause::fire, entity, actor.x});
    }
    for (const auto& [prize, gem] : world.entities()) {
      if (gem.kind == Kind::gem && gem.x == actor.x) world.despawn(prize);
    }
  }

  static void referee(World<Game>& world, const Frame<Game>& frame) {
    for (auto& [entity, actor] : world.entities()) {
      const bool recoils = frame.input(entity.spawner).turns && world.tick().value % 5 == 0;
      if (recoils) actor.yaw = wrapped(actor.yaw + 4);
    }
    for (const auto& [player, order] : frame.commands()) {
      if (order.verb == Order::Verb::spawn) world.spawn(order.target.spawner, order.actor);
      if (order.verb != Order::Verb::respawn && order.verb != Order::Verb::teleport) continue;
      Actor& actor = *world.find(order.target);
      actor.x += order.actor.x;
      actor.z += order.actor.z;
      actor.health = order.actor.health;
      if (order.verb == Order::Verb::teleport) actor.teleports.mark();
    }
  }

  static Presence presence(const Actor& actor) {
    return {.x = actor.x, .audience = Audience::everyone, .owner = actor.owner, .z = actor.z};
  }

  static bool predicts(const World<Game>& world, PlayerId me, const Actor& actor) {
    const Actor* mine = world.find({me, 1});
    return actor.kind == Kind::ball && mine && std::abs(actor.x - mine->x) < 30;
  }
};

// It tells the view nothing about how to smooth.
struct Plain : StageRules<Plain> {
  static constexpr GameId id{"plain", 1};
};

struct Tuned : StageRules<Tuned> {
  static constexpr GameId id{"tuned", 1};
  static constexpr double snap_distance = 20;

  static void coast(Actor& actor) { actor.x += actor.speed; }
  static Actor blend(const Actor& from, Actor to, float t) {
    to.x = std::lerp(from.x, to.x, t);
    to.yaw = wrapped(from.yaw + wrapped(to.yaw - from.yaw) * t);
    return to;
  }
};

}  // namespace stage
