// Who is sent which entity, field and event.
#include "state_sync/interest.hpp"

#include <gmock/gmock.h>

#include "netcore/rules.hpp"
#include "wire/record.hpp"

namespace {

using namespace netcore;
using namespace netcore::detail;
using ::testing::ElementsAre;

constexpr PlayerId ada{1};
constexpr PlayerId bob{2};
using Serials = std::vector<std::uint32_t>;

// A test writes its scene here: entity N has the Nth presence.
struct Stage {
  static constexpr GameId id{"stage", 1};
  using Entity = std::uint32_t;

  const std::vector<Presence>* scene = nullptr;
  std::function<Visibility(const Viewer&, const Subject&)> rule;

  void step(World<Stage>& world, const Frame<Stage>& /*frame*/) const {
    for (std::uint32_t place = 0; place < scene->size(); ++place) world.spawn(place);
  }
  [[nodiscard]] Presence presence(Entity place) const { return (*scene)[place]; }
  [[nodiscard]] Visibility visibility(const World<Stage>& /*world*/, const Viewer& viewer,
                                      const Subject& subject) const {
    return rule ? rule(viewer, subject) : Visibility::normal;
  }
};

EntityId entity(std::uint32_t serial) { return {{}, serial}; }

class Sight : public ::testing::Test {
 protected:
  void set(std::vector<Presence> scene, decltype(Stage::rule) rule = {}) {
    scene_ = std::move(scene);
    world_ = make_rules(Stage{&scene_, std::move(rule)})->make_world({});
    world_->step({}, Certainty::confirmed);
    world_->list_parts(parts_);
    interest_.rebuild(*world_, parts_);
  }

  Serials seen_by(const PlayerId& player, bool spectator = false) {
    outlook_ = &interest_.outlook({{&player, 1}, spectator});
    Serials serials;
    for (const Interest::Sighting seen : interest_.look(*outlook_)) {
      if (seen.index > 0 && !seen.fringe) serials.push_back(parts_[seen.index].serial);
    }
    return serials;
  }

  // For the last viewer.
  bool hears(const Presence& where) {
    None event;
    world_->core().emit(saver(event), slot(event), where, false);
    return outlook_->sees(world_->core().events.back().presence);
  }

  std::vector<Presence> scene_;
  std::unique_ptr<Simulation> world_;
  std::vector<EntityId> parts_;
  Interest interest_;
  const Outlook* outlook_ = nullptr;
};

TEST_F(Sight, IsASphereWhicheverAxisIsUp) {
  Dice dice{1};
  for (const auto& [wide, deep, high] : {std::array{60, 60, 8}, {60, 8, 60}, {8, 60, 60}}) {
    std::vector<Presence> scene{{.x = 1, .y = 2, .sight = 20.01, .owner = ada, .z = 3}};
    Serials expected{1};
    while (scene.size() < 500) {
      const auto along = [&](int reach) { return 1.0 * dice.between(-reach, reach); };
      const Presence& thing = scene.emplace_back(Presence{.x = along(wide), .y = along(deep), .z = along(high)});
      if (std::hypot(thing.x - 1, thing.y - 2, thing.z - 3) < 20.01) expected.push_back(std::uint32_t(scene.size()));
    }
    set(scene);
    EXPECT_EQ(seen_by(ada), expected);
  }
  EXPECT_TRUE(hears({.z = 20}));
  EXPECT_FALSE(hears({.z = 30}));
}

TEST_F(Sight, AnEventWithAnOwnerOrATeamIsForThemAlone) {
  set({{.sight = 9, .owner = ada, .team = 1}, {.sight = 9, .owner = bob, .team = 2}});
  EXPECT_THAT(seen_by(ada), ElementsAre(1, 2));
  EXPECT_TRUE(hears({.owner = ada}) && hears({.team = 1}) && hears({.owner = bob, .team = 1}));
  EXPECT_FALSE(hears({.owner = bob}));
  EXPECT_FALSE(hears({.team = 2}));
  EXPECT_FALSE(hears({.owner = PlayerId{}}));
  EXPECT_TRUE(hears({.audience = Audience::nearby, .owner = bob}));
}

TEST_F(Sight, ASpectatorGetsOnlyWhatIsNearbyOrForEveryone) {
  set({{.sight = 9, .owner = ada, .team = 1},
       {.x = 5},
       {.x = 99, .audience = Audience::everyone},
       {.audience = Audience::team, .team = 1},
       {.x = 50, .sight = 9, .audience = Audience::owner, .owner = ada, .team = 2},
       {.x = 51},
       {.x = 80, .team = 2},
       {.audience = Audience::nobody, .owner = ada}});
  EXPECT_THAT(seen_by(ada), ElementsAre(1, 2, 3, 4, 5, 6, 7));
  EXPECT_THAT(seen_by(ada, true), ElementsAre(1, 2, 3));
  EXPECT_EQ(outlook_->clearance(1), Audience::everyone);
  EXPECT_TRUE(hears({.x = 1}));
  EXPECT_FALSE(hears({.owner = ada}));
  EXPECT_FALSE(hears({.team = 1}));
}

TEST_F(Sight, ClearanceFollowsOwnerAndTeam) {
  set({{.sight = 9, .owner = ada, .team = 1}, {.owner = bob, .team = 1}, {.team = 2}, {}});
  seen_by(ada);
  EXPECT_THAT(
      (std::array{outlook_->clearance(1), outlook_->clearance(2), outlook_->clearance(3), outlook_->clearance(4)}),
      ElementsAre(Audience::owner, Audience::team, Audience::everyone, Audience::everyone));
}

TEST_F(Sight, TheGameCanHideAnythingButAPlayersOwn) {
  const auto wall_at_zero = [](const Viewer& viewer, const Subject& subject) {
    return viewer.eyes[0]->x * subject.presence.x < 0 ? Visibility::hidden : Visibility::normal;
  };
  set({{.x = 1, .sight = 9, .owner = ada}, {.x = 2}, {.x = -2}, {.x = -2, .owner = ada}, {.x = 2, .parent = entity(3)}},
      wall_at_zero);
  EXPECT_THAT(seen_by(ada), ElementsAre(1, 2, 4));
  EXPECT_TRUE(hears({.x = 2}) && hears({.x = -2, .owner = ada}));
  EXPECT_FALSE(hears({.x = -2}));
}

TEST_F(Sight, TheGameCanRevealSecretsToSpectatorsOnly) {
  set({{.sight = 9, .owner = ada},
       {.audience = Audience::owner, .owner = bob},
       {.x = 99},
       {.audience = Audience::nobody}},
      [](const Viewer&, const Subject& subject) {
        return subject.presence.audience == Audience::nobody ? Visibility::normal : Visibility::revealed;
      });
  EXPECT_THAT(seen_by(ada), ElementsAre(1));
  EXPECT_FALSE(hears({.owner = bob}));
  EXPECT_THAT(seen_by(ada, true), ElementsAre(1, 2, 3));
  EXPECT_EQ(outlook_->clearance(2), full_clearance);
  EXPECT_EQ(outlook_->clearance(0), Audience::everyone);
  EXPECT_TRUE(hears({.owner = bob}));
}

TEST_F(Sight, AChildIsInSightOnlyWithItsParent) {
  set({{.sight = 9, .owner = ada},
       {.x = 500, .parent = entity(3)},
       {.x = 500, .parent = entity(4)},
       {.x = 5},
       {.audience = Audience::owner, .owner = bob, .parent = entity(4)},
       {.x = 99},
       {.audience = Audience::everyone, .parent = entity(6)},
       {.parent = entity(77)},
       {.owner = ada, .parent = entity(9)}});
  EXPECT_THAT(seen_by(ada), ElementsAre(1, 2, 3, 4));
}

TEST_F(Sight, APlayerSeesWhatTheyRideUnlessItIsSecret) {
  set({{.owner = ada, .parent = entity(2)},
       {.parent = entity(3)},
       {.x = 500},
       {.owner = ada, .parent = entity(5)},
       {.audience = Audience::nobody}});
  EXPECT_THAT(seen_by(ada), ElementsAre(1, 2, 3));
}

}  // namespace
