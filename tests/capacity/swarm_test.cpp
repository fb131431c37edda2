// What a state client is sent when not all fits: priorities, families, levels and secrets.
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "netcore/testing/soak.hpp"
#include "support/swarm.hpp"

namespace capacity_test {
namespace {

using namespace netcore;
using namespace std::chrono_literals;
using test_support::Bee;
using test_support::Swarm;
using test_support::SwarmKeeper;

using Script = std::function<void(World<Swarm>&)>;

constexpr EntityId bee(std::uint32_t serial) { return {{}, serial}; }

class SwarmMatch : public netcore::testing::Match<SwarmKeeper> {
 public:
  explicit SwarmMatch(int cap = Limits{}.bytes_per_second, double loss = 0, int players = 1)
      : SwarmMatch{std::make_shared<Script>(), cap, loss, players} {}
  SwarmMatch(const SwarmMatch&) = delete;
  SwarmMatch& operator=(const SwarmMatch&) = delete;
  ~SwarmMatch() { EXPECT_TRUE(never_disagreed()) << never_disagreed(); }

  // The referee does it on the next tick.
  void order(Script script) {
    *next_ = std::move(script);
    EXPECT_TRUE(run_until([this] { return !*next_; }));
  }
  void spawn(int count, const Bee& like) {
    order([&](World<Swarm>& world) {
      for (int born = 0; born < count; ++born) world.spawn(like);
    });
  }
  [[nodiscard]] const Bee& seen_by(std::size_t index, EntityId id) const {
    return *client(index).confirmed()->find(id);
  }

 private:
  SwarmMatch(const std::shared_ptr<Script>& next, int cap, double loss, int players)
      : Match{{.players = players,
               .mode = Mode::state,
               .link = LinkConditions::even(100ms, loss),
               .lobby = {.rooms = {.modes = Mode::state}},
               .server = {.limits = {.bytes_per_second = cap}},
               .picture = 16ms},
              {},
              {.script =
                   [next](World<Swarm>& world) {
                     if (*next) std::exchange(*next, nullptr)(world);
                   }}},
        next_{next} {
    EXPECT_TRUE(settle());
  }

  std::shared_ptr<Script> next_;
};

TEST(Priority, WhatIsNearOwnedOrImportantGoesFirstAndNothingStarves) {
  constexpr int each = 40;
  SwarmMatch match{8000};
  const PlayerId me = match.client(0).player();
  match.spawn(each, {.x = Fixed{95}, .buzzes = true});
  match.spawn(each, {.x = Fixed{2}, .buzzes = true});
  match.spawn(each, {.x = Fixed{95}, .buzzes = true, .owner = me});
  match.spawn(each, {.x = Fixed{95}, .buzzes = true, .priority = 6});
  match.spawn(each, {.x = Fixed{95}, .buzzes = true, .priority = 0});
  match.spawn(each, {.x = Fixed{95}});
  match.run(4s);

  std::array<double, 6> updates{};
  std::set<EntityId> refreshed;
  Tick seen;
  match.watch([&](std::size_t, Client<Swarm>& client) {
    if (std::exchange(seen, client.confirmed()->tick()) == client.confirmed()->tick()) return;
    EXPECT_FALSE(client.is_stale({me, 1}));
    for (const auto& row : client.confirmed()->entities()) {
      if (row.id.spawner || client.is_stale(row.id)) continue;
      ++updates.at((row.id.serial - 1) / each);
      refreshed.insert(row.id);
    }
  });
  match.run(4s);

  const auto [far, near, owned, important, unimportant, resting] = updates;
  EXPECT_GT(near, 2 * far);
  EXPECT_GT(owned, 3 * far);
  EXPECT_GT(important, 3 * far);
  EXPECT_LT(unimportant, far);
  EXPECT_EQ(refreshed.size(), 6U * each);
}

TEST(Priority, AnEntityThatWaitsKeepsMovingOnScreen) {
  SwarmMatch match{5000};
  match.spawn(160, {.glide = Fixed::ratio(1, 64), .climb = 8, .buzzes = true});
  match.run(6s);

  int waits = 0;
  Bee last = *match.client(0).view()->find(bee(150));
  for (int picture = 0; picture < 100; ++picture) {
    match.run(16ms);
    const Bee& drawn = *match.client(0).view()->find(bee(150));
    waits += match.client(0).is_stale(bee(150)) ? 1 : 0;
    EXPECT_NEAR(drawn.y - last.y, 0.32, 0.1);
    EXPECT_GT(drawn.x, last.x);
    EXPECT_NE(drawn.attitude, last.attitude);
    last = drawn;
  }
  EXPECT_GT(waits, 50);
}

TEST(Families, NoChildIsShownWithoutItsParent) {
  constexpr std::uint32_t families = 200;
  SwarmMatch match{24'000, 0.1};
  std::set<std::size_t> sizes;
  match.watch([&](std::size_t, Client<Swarm>& client) {
    for (const World<Swarm>* world : {client.confirmed(), client.view()}) {
      sizes.insert(world->entities().size());
      for (const auto& [id, child] : world->entities()) {
        ASSERT_TRUE(!child.parent || world->find(*child.parent)) << "bee " << id.serial;
      }
    }
  });
  // The children come first, and half are the player's, which are drawn ahead of their parents.
  match.order([&](World<Swarm>& world) {
    for (std::uint32_t child = 1; child <= families; ++child) {
      world.spawn({.owner = child % 2 == 0 ? match.client(0).player() : PlayerId{}, .parent = bee(families + child)});
    }
    for (std::uint32_t parent = 1; parent <= families; ++parent) world.spawn({.buzzes = true, .name = "the queen"});
  });
  match.run(2s);
  EXPECT_EQ(match.client(0).view()->entities().size(), 2 * families + 1);
  EXPECT_GT(sizes.size(), 4U) << "they must not all have fitted one snapshot";

  match.order([](World<Swarm>& world) {
    for (std::uint32_t parent = 1; parent <= families / 2; ++parent) world.despawn(bee(families + parent));
  });
  match.run(1s);
  EXPECT_EQ(match.client(0).view()->entities().size(), families + 1);
}

TEST(Levels, ChangeInOneStep) {
  constexpr std::size_t size = 80;
  for (const bool declared : {false, true}) {
    SwarmMatch match{8000, 0.1};
    // When most entities stay, only the rules know that the level has changed.
    const std::size_t lasting = declared ? 2 * size : 0;
    match.spawn(static_cast<int>(lasting), {.level = -1});
    match.spawn(size, {.buzzes = true});
    match.run(1500ms);

    match.watch([&](std::size_t, Client<Swarm>& client) {
      for (const World<Swarm>* world : {client.confirmed(), client.view()}) {
        const auto is_of_level = [&](const auto& row) {
          return !row.id.spawner && row.value.level == world->shared.level;
        };
        ASSERT_EQ(std::ranges::count_if(world->entities(), is_of_level), size);
        ASSERT_EQ(world->entities().size(), size + lasting + 1);
      }
    });
    match.order([&](World<Swarm>& world) {
      for (const auto& [id, old] : world.entities()) {
        if (!id.spawner && old.level == 0) world.despawn(id);
      }
      for (std::size_t born = 0; born < size; ++born) world.spawn({.buzzes = true, .level = 1});
      world.shared.level = 1;
      if (declared) world.change_level();
    });
    match.run(1500ms);
    EXPECT_EQ(match.client(0).view()->shared.level, 1);
  }
}

TEST(Secrets, FollowTheOwnerAndTheTeam) {
  SwarmMatch match{Limits{}.bytes_per_second, 0.1, 3};
  const auto player = [&](std::size_t index) { return match.client(index).player(); };
  const auto known_to = [&](std::size_t index) {
    return std::pair{match.seen_by(index, bee(1)).plan, match.seen_by(index, bee(1)).ammo};
  };
  match.order([&](World<Swarm>& world) {
    world.find({player(1), 1})->team = 7;
    world.spawn({.owner = player(0), .team = 7, .has_secrets = true, .plan = 3, .ammo = 30, .boost = Fixed{1}});
  });
  match.run(1s);
  EXPECT_EQ(known_to(0), std::pair(3, 30));
  EXPECT_EQ(known_to(1), std::pair(3, 0));
  EXPECT_EQ(known_to(2), std::pair(0, 0));

  match.order([&](World<Swarm>& world) {
    *world.find(bee(1)) = {.owner = player(2), .has_secrets = true, .plan = 4, .ammo = 29};
  });
  match.run(1s);
  EXPECT_EQ(known_to(0), std::pair(0, 0));
  EXPECT_EQ(known_to(1), std::pair(0, 0));
  EXPECT_EQ(known_to(2), std::pair(4, 29));
}

TEST(Secrets, LeaveNoTraceInWhatOthersAreSent) {
  const auto overheard = [](std::size_t listener, bool fires) {
    SwarmMatch match{Limits{}.bytes_per_second, 0, 2};
    std::vector<Bytes> packets;
    match.intercept(listener, [&](Channel, Bytes& packet) { packets.push_back(packet); });
    match.spawn(1, {.owner = match.client(0).player(), .has_secrets = true});
    for (int shot = 0; shot < 5; ++shot) {
      match.order([&](World<Swarm>& world) { world.find(bee(1))->ammo += fires ? 1000 : 0; });
      match.run(300ms);
    }
    return packets;
  };
  EXPECT_EQ(overheard(1, true), overheard(1, false));
  EXPECT_NE(overheard(0, true), overheard(0, false));
}

TEST(Oversized, AnEntityLargerThanADatagramArrivesAndChanges) {
  SwarmMatch match{Limits{}.bytes_per_second, 0.1};
  match.spawn(50, {.buzzes = true});
  for (const char letter : {'a', 'b'}) {
    match.order([&](World<Swarm>& world) { world.find(bee(7))->name.assign(5000, letter); });
    match.run(2s);
    EXPECT_EQ(match.seen_by(0, bee(7)).name, std::string(5000, letter));
  }
  EXPECT_TRUE(match.all_agree());
}

TEST(Oversized, CostsLittleOnceItHasChanged) {
  SwarmMatch match;
  match.spawn(1, {.buzzes = true, .name = std::string(3000, 'a')});
  match.run(1s);
  const std::uint64_t before = match.client(0).stats().state.bytes_received;
  match.order([](World<Swarm>& world) { world.find(bee(1))->name.assign(3000, 'z'); });
  match.run(1s);
  EXPECT_LT(match.client(0).stats().state.bytes_received - before, 4500U);
}

TEST(Profile, NamesHiddenFieldsAsSuch) {
  SwarmMatch match;
  match.client(0).set_tuning({.profile = true});
  match.spawn(1, {.has_secrets = true});
  match.run(1s);
  EXPECT_EQ(match.client(0).stats().state.profile.at("entity").field_bits.count("(hidden)"), 1U);
}

// SWARM_SEEDS=N tries more.
TEST(Swarm, SurvivesTheSoak) {
  const SwarmKeeper keeper{.script = [](World<Swarm>& world) { test_support::stir(world, 200); }};
  const auto fly = [](Dice& dice, Swarm::Input& input) { input.move = dice.between(-1, 1); };
  const char* seeds = std::getenv("SWARM_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  for (std::uint64_t seed = 1; seed <= (seeds ? std::stoull(seeds) : 2); ++seed) {
    const auto report = netcore::testing::soak(
        keeper,
        {.input = fly,
         .match = {.clients = 3, .length = 12s, .tick_rates = {10, 20}, .lobby = {.rooms = {.modes = Mode::state}}}},
        seed);
    ASSERT_TRUE(report.passed()) << report;
  }
}

}  // namespace
}  // namespace capacity_test
