// How the view draws the value types, between ticks and while corrections fade.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "netcore/testing/match.hpp"
#include "netcore/values.hpp"

namespace {

using namespace netcore;
using namespace std::chrono_literals;

constexpr Vec3 up{{}, {}, Fixed{1}};

// Each tank keeps turning. The referee adds a recoil that no prediction foresees, and reloads the gun.
struct Tanks {
  static constexpr GameId id{"tanks", 1};
  static constexpr double snap_distance = 0.01;

  struct Entity {
    Angle turret;
    Rotation hull;
    Quantized<0, 1000, 1000> mileage;
    int shells = 0;

    void serialize(auto& archive) { archive(turret, hull, mileage, field("shells", shells, 0, 1)); }
  };

  static void turn(Entity& tank, int degrees) {
    tank.turret += Angle::from_degrees(degrees);
    tank.hull = Rotation::around(up, tank.turret);
  }

  static void step(World<Tanks>& world, const Frame<Tanks>& frame) {
    for (const auto& join : frame.joins()) world.spawn(join.player, {});
    for (auto& [entity, tank] : world.entities()) {
      turn(tank, 20);
      tank.mileage += 1;
      --tank.shells;
    }
  }

  static void referee(World<Tanks>& world, const Frame<Tanks>& /*frame*/) {
    for (auto& [entity, tank] : world.entities()) {
      if (world.tick().value % 5 == 0) turn(tank, 10);
      tank.shells = 1;
    }
  }
};

Angle heading_of(Rotation hull) {
  const Vec3 ahead = hull * Vec3{Fixed{1}, {}, {}};
  return Angle::of({ahead.x, ahead.y});
}

// A picture is 8 ms, in which a tank turns 3.2 degrees and drives 0.16.
TEST(ValueView, TurnsTheShortWayAndMovesInEveryPicture) {
  for (const Mode mode : {Mode::frame, Mode::state}) {
    netcore::testing::Match<Tanks> match{{.mode = mode, .link = LinkConditions::even(120ms)}};
    match.run(3s);
    std::vector<WithId<Tanks::Entity>> last;
    int pictures = 0;
    match.watch([&](std::size_t index, Client<Tanks>& client) {
      if (index != 0) return;
      const auto tanks = client.view()->entities();
      ASSERT_EQ(tanks.size(), 2U);
      for (std::size_t at = 0; at < last.size(); ++at) {
        const Tanks::Entity& tank = tanks[at].value;
        ASSERT_NEAR((tank.turret - last[at].value.turret).degrees(), 3.5, 2.5);
        ASSERT_NEAR((heading_of(tank.hull) - tank.turret).degrees(), 0, 0.5);
        ASSERT_NEAR(tank.mileage - last[at].value.mileage, 0.16, 0.03);
      }
      last.assign(tanks.begin(), tanks.end());
      ++pictures;
    });
    match.run(4s);
    EXPECT_GT(pictures, 400);
    EXPECT_LT(match.client(0).predicted()->find({match.client(0).player(), 1})->shells, 0);
  }
}

}  // namespace
