// Objects that never stop, in a game that tells the state feed nothing about them: no `coast` and no `presence`.
// Bob, swing and wander are the motions of StinkySteak's Unity netcode benchmark, to the millimetre.
#pragma once

#include <array>
#include <cmath>
#include <memory>
#include <vector>

#include "netcore/world.hpp"

namespace test_support {

struct Objects {
  static constexpr netcore::GameId id{"objects", 1};

  struct Input {
    int nudge = 0;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(netcore::field("nudge", nudge, -1, 1));
    }
  };

  struct Entity {
    std::array<std::int32_t, 3> position{};  // millimetres
    std::array<std::int32_t, 4> rotation{};  // a quaternion, in thousandths
    float altitude = 0;                      // only in `orbit`

    template <class Archive>
    void serialize(Archive& archive) {
      archive(netcore::field("position", position), netcore::field("rotation", rotation),
              netcore::field("altitude", altitude));
    }
  };

  // A player's own object moves on every tick.
  static void step(netcore::World<Objects>& world, const netcore::Frame<Objects>& frame) {
    for (auto& [entity, object] : world.entities()) {
      if (entity.spawner) object.position[0] += 7 + frame.input(entity.spawner).nudge;
    }
  }
};

enum class Motion : std::uint8_t { bob, swing, wander, orbit, rest };

// The server's side. Object N takes the Nth of the motions, round and round.
class ObjectMover : public Objects {
 public:
  ObjectMover() = default;
  ObjectMover(std::size_t count, const std::vector<Motion>& motions, bool players_have_one = false)
      : players_have_one_{players_have_one} {
    netcore::Dice dice{1};
    while (bodies_->size() < count) {
      bodies_->push_back({.motion = motions[bodies_->size() % motions.size()],
                          .dice = dice.keyed(bodies_->size()),
                          .pace = between(dice, 0.5, 1),
                          .height = between(dice, 0.5, 1),
                          .at = somewhere(dice, 100),
                          .axis = somewhere(dice, 50),
                          .velocity = somewhere(dice, 1)});
    }
  }

  void referee(netcore::World<Objects>& world, const netcore::Frame<Objects>& frame) const {
    for (const auto& join : frame.joins()) {
      if (players_have_one_) world.spawn(join.player, {});
    }
    const double seconds = static_cast<double>(world.tick().value) / world.tick_rate();
    for (std::uint32_t serial = 1; serial <= bodies_->size(); ++serial) {
      const Entity moved = (*bodies_)[serial - 1].move(seconds, world.tick_rate());
      if (Entity* object = world.find({{}, serial})) {
        *object = moved;
      } else {
        world.spawn(moved);
      }
    }
  }

 private:
  using Vector = std::array<double, 3>;

  static double between(netcore::Dice& dice, double low, double high) {
    return std::lerp(low, high, dice.between(0, 1'000'000) / 1e6);
  }
  static Vector somewhere(netcore::Dice& dice, double reach) {
    return {between(dice, -reach, reach), between(dice, -reach, reach), between(dice, -reach, reach)};
  }
  static double length(const Vector& vector) { return std::hypot(vector[0], vector[1], vector[2]) + 1e-9; }

  static Entity pose(const Vector& at, const Vector& facing = {0, 0, 1}) {
    const auto milli = [](double value) { return static_cast<std::int32_t>(std::lround(value * 1000)); };
    const double turn = std::atan2(facing[0], facing[2]) / 2;
    const double tilt = -std::asin(facing[1] / length(facing)) / 2;
    return {{milli(at[0]), milli(at[1]), milli(at[2])},
            {milli(std::cos(turn) * std::sin(tilt)), milli(std::sin(turn) * std::cos(tilt)),
             milli(-std::sin(turn) * std::sin(tilt)), milli(std::cos(turn) * std::cos(tilt))}};
  }

  struct Body {
    Motion motion = Motion::rest;
    netcore::Dice dice;
    double pace = 1;
    double height = 1;
    Vector at{};
    Vector axis{};  // for one that wanders, where it wants to go
    Vector velocity{};

    Entity move(double seconds, int tick_rate) {
      const double wave = std::sin(pace * seconds);
      switch (motion) {
        case Motion::bob: return pose({at[0], at[1] + wave * height, at[2]});
        case Motion::swing: return pose({axis[0] * wave, axis[1] * wave, axis[2] * wave});
        case Motion::orbit: return {.altitude = static_cast<float>(axis[0] * wave)};
        case Motion::rest: return pose(at);
        case Motion::wander: break;
      }
      if (dice.one_in(tick_rate)) axis = somewhere(dice, 1);
      for (std::size_t side = 0; side < at.size(); ++side) {
        velocity[side] += (3 * axis[side] / length(axis) - velocity[side]) * 4 / 3 / tick_rate;
        at[side] += velocity[side] / tick_rate;
      }
      return pose(at, velocity);
    }
  };

  std::shared_ptr<std::vector<Body>> bodies_ = std::make_shared<std::vector<Body>>();
  bool players_have_one_ = false;
};

}  // namespace test_support
