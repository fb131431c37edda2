// What a player sees and hears, picture by picture.
#include <gtest/gtest.h>

#include <array>
#include <map>
#include <set>

#include "stage.hpp"

namespace stage {
namespace {

using namespace std::chrono_literals;
using Verb = Order::Verb;

constexpr EntityId first_stray{{}, 1};
constexpr float usual_move = 8.0F / 50;  // in one picture

// Two players at 150 ms. `film` keeps what each of them sees of one entity.
template <class Game>
class Show : public netcore::testing::Match<Game> {
 public:
  explicit Show(Mode mode, double loss = 0, Tuning tuning = {}, Limits limits = {})
      : netcore::testing::Match<Game>{{.mode = mode,
                                       .link = LinkConditions::even(150ms, loss),
                                       .tuning = tuning,
                                       .lobby = {.rooms = {.modes = Mode::both}},
                                       .server = {.limits = limits}}} {
    this->drive([this](std::size_t index, Client<Game>& player) { player.set_input(keys.at(index)); });
    this->run(4s);
  }

  [[nodiscard]] EntityId avatar(std::size_t index) const { return {this->client(index).player(), 1}; }

  void order(Verb verb, EntityId target, Actor actor = {}) { this->room().submit({verb, target, actor}); }

  void roll_ball(float from) {
    order(Verb::spawn, {}, {.kind = Kind::ball, .x = from, .speed = 1});
    this->run(1s);
  }

  void film(EntityId id) {
    films = {};
    this->watch([this, id](std::size_t index, Client<Game>& player) {
      if (const Actor* actor = player.view()->find(id)) films.at(index).push_back(*actor);
    });
  }

  void expect_no_jump_or_step_back() const {
    for (const std::vector<Actor>& pictures : films) {
      ASSERT_GT(pictures.size(), 50U);
      for (std::size_t at = 1; at < pictures.size(); ++at) {
        ASSERT_GT(pictures[at].x, pictures[at - 1].x) << at;
        ASSERT_LT(pictures[at].x - pictures[at - 1].x, 3 * usual_move) << at;
      }
    }
  }

  std::array<Keys, 2> keys;
  std::array<std::vector<Actor>, 2> films;
};

struct ForgetsWhoAsks : Plain {
  static bool predicts(const Actor& /*actor*/) { return true; }
};
static_assert(detail::Hooks<Plain>::predicts_fits && !detail::Hooks<ForgetsWhoAsks>::predicts_fits);

class Picture : public ::testing::TestWithParam<Mode> {};
INSTANTIATE_TEST_SUITE_P(, Picture, ::testing::Values(Mode::frame, Mode::state),
                         [](const auto& mode) { return std::string{name_of(mode.param)}; });

TEST_P(Picture, AFloatAngleWithItsOwnBlendTurnsTheShortWayWhileCorrected) {
  Show<Tuned> show{GetParam()};
  show.keys[0].turns = true;
  show.run(1s);
  show.film(show.avatar(0));
  show.run(20s);

  for (const std::vector<Actor>& pictures : show.films) {
    for (std::size_t at = 1; at < pictures.size(); ++at) {
      ASSERT_NEAR(wrapped(pictures[at].yaw - pictures[at - 1].yaw), 7 * usual_move, 1);
      ASSERT_LE(std::abs(pictures[at].yaw), 180);
    }
  }
}

template <class Game>
void expect_a_pause_to_hold(Mode mode, Tuning tuning) {
  Show<Game> show{mode, 0.1, tuning};
  show.roll_ball(100);
  show.client(1).send({Verb::take, first_stray});
  show.keys[0].walks = show.keys[1].walks = true;
  show.run(1s);
  show.client(0).send({Verb::pause});
  show.run(2s);

  show.watch([&](std::size_t /*index*/, Client<Game>& player) {
    for (const auto& [id, actor] : show.world().entities()) ASSERT_NEAR(player.view()->find(id)->x, actor.x, 0.01);
  });
  show.run(5s);
}

TEST_P(Picture, NothingMovesInAPause) {
  for (const bool predict_others : {false, true}) {
    expect_a_pause_to_hold<Plain>(GetParam(), {.predict_others = predict_others});
    expect_a_pause_to_hold<Tuned>(GetParam(), {.predict_others = predict_others});
  }
}

TEST(PictureOfACrowd, NothingMovesInAPauseWhileSnapshotsArriveInPart) {
  Show<Tuned> show{Mode::state, 0.1, {}, {.bytes_per_second = 2000}};
  for (int ball = 0; ball < 50; ++ball) {
    show.order(Verb::spawn, {}, {.kind = Kind::shot, .x = 100.1F * static_cast<float>(ball), .speed = 1.1F});
  }
  show.run(2s);
  show.order(Verb::pause, {});
  show.run(3s);

  int stale = 0;
  show.watch([&](std::size_t /*index*/, Client<Tuned>& player) {
    for (const auto& [id, actor] : show.world().entities()) {
      if (actor.kind != Kind::shot) continue;
      stale += player.is_stale(id) ? 1 : 0;
      ASSERT_NEAR(player.view()->find(id)->x, actor.x, 0.01);
    }
  });
  // These take up the link.
  for (int gem = 0; gem < 100; ++gem) show.order(Verb::spawn, {}, {.kind = Kind::gem, .x = 1.1F, .z = 2.2F});
  show.run(1s);
  EXPECT_GT(stale, 0);
}

// A press is news to the other player. A held key is not: the frame feed predicts what it does.
TEST_P(Picture, EachSoundIsHeardOnceWhenItIsSeen) {
  Show<Plain> show{GetParam()};
  show.roll_ball(-100);
  show.keys[0].walks = show.keys[0].hums = true;
  show.keys[1].walks = true;
  show.order(Verb::respawn, show.avatar(1), {.x = -100});  // beside the ball, which they predict
  show.run(2s);
  for (const std::size_t index : {0U, 1U}) show.events(index);

  std::array<std::map<Sound::Cause, int>, 2> heard;
  show.watch([&](std::size_t index, Client<Plain>& player) {
    while (const auto fired = player.poll_event()) {
      ASSERT_FALSE(fired->cancelled);
      ++heard.at(index)[fired->event.cause];
      // What is predicted fires when its tick is stepped, just before the picture has got there.
      ASSERT_NEAR(player.view()->find(fired->event.from)->x, fired->event.x - 0.4, 0.7) << "by " << index;
    }
  });
  for (int shot = 0; shot < 10; ++shot) {
    show.keys[0].fire.press();
    show.run(1s);
  }

  for (auto& counts : heard) {
    EXPECT_EQ(counts[Sound::Cause::fire], 10);
    EXPECT_EQ(counts[Sound::Cause::hum], 20);
    EXPECT_EQ(counts[Sound::Cause::roll], 20);
  }
}

template <class Game>
void expect_smooth_changes_of_owner(Mode mode) {
  Show<Game> show{mode};
  show.roll_ball(100);
  show.film(first_stray);
  for (std::size_t turn = 0; turn < 4; ++turn) {
    show.client(turn % 2).send({Verb::take, first_stray});
    show.run(1500ms);
    EXPECT_GT(show.films.at(turn % 2).back().x, show.world().find(first_stray)->x);
    EXPECT_LT(show.films.at(1 - turn % 2).back().x, show.world().find(first_stray)->x);
  }
  show.expect_no_jump_or_step_back();
}

TEST_P(Picture, ABallThatChangesOwnerNeitherRollsBackNorLeaps) {
  expect_smooth_changes_of_owner<Plain>(GetParam());
  expect_smooth_changes_of_owner<Tuned>(GetParam());
}

TEST_P(Picture, ABallIsPredictedWhileTheGameChoosesIt) {
  Show<Plain> show{GetParam()};
  show.roll_ball(-80);
  show.film(first_stray);
  const auto lead = [&] { return show.films[0].back().x - show.world().find(first_stray)->x; };

  show.run(500ms);
  EXPECT_LT(lead(), -1);
  show.run(2500ms);
  EXPECT_GT(lead(), 0);
  show.run(3s);
  EXPECT_LT(lead(), -1);
  show.expect_no_jump_or_step_back();
}

TEST_P(Picture, ARespawnSnapsUntold) {
  for (const Actor& move : {Actor{.x = 50}, Actor{.z = 10}}) {
    Show<Plain> show{GetParam()};
    show.keys[0].walks = true;
    show.film(show.avatar(0));
    show.run(1s);
    show.keys[0].walks = false;
    show.order(Verb::respawn, show.avatar(0), {.health = 10});
    show.run(1500ms);
    for (const std::vector<Actor>& pictures : show.films) {
      for (const Actor& actor : pictures) ASSERT_TRUE(actor.health == 100 || actor.health == 10) << actor.health;
    }

    const Actor before = *show.world().find(show.avatar(0));
    show.film(show.avatar(0));
    show.order(Verb::respawn, show.avatar(0), move);
    show.run(1s);
    for (const std::vector<Actor>& pictures : show.films) {
      EXPECT_EQ(pictures.back().health, 100);
      for (const Actor& actor : pictures) {
        const bool is_back = actor.health == 100;
        ASSERT_EQ(actor.health, is_back ? 100 : 10);
        ASSERT_NEAR(actor.x, before.x + (is_back ? move.x : 0), 0.01);
        ASSERT_NEAR(actor.z, is_back ? move.z : 0, 0.01);
      }
    }
  }
}

// Ten ticks' worth of walking is no more than a wrong guess could be off by.
TEST_P(Picture, MyOwnRespawnSnapsAlongTheWayThatIWalk) {
  Show<Plain> show{GetParam()};
  show.keys[0].walks = true;
  show.film(show.avatar(0));
  show.run(1s);
  show.keys[0].walks = false;
  show.run(1500ms);

  const float before = show.world().find(show.avatar(0))->x;
  show.film(show.avatar(0));
  show.order(Verb::respawn, show.avatar(0), {.x = 10});
  show.run(1s);
  for (const std::vector<Actor>& pictures : show.films) {
    for (const Actor& actor : pictures) ASSERT_NEAR(std::abs(actor.x - before - 5), 5, 0.01);
    EXPECT_NEAR(pictures.back().x, before + 10, 0.01);
  }
}

TEST_P(Picture, NobodyRunsBackwardBeforeATeleport) {
  Show<Plain> show{GetParam()};
  show.keys[0].walks = true;
  show.run(1s);
  show.film(show.avatar(0));
  for (int jump = 0; jump < 4; ++jump) {
    show.cut_link(1, 30ms + jump * 20ms);  // so that the view has run ahead of its news
    show.run(50ms);
    show.order(Verb::teleport, show.avatar(0), {.x = 50});
    show.run(1s);
  }
  EXPECT_TRUE(std::ranges::is_sorted(show.films[1], {}, &Actor::x));
}

TEST_P(Picture, OneThatIsSeldomDrawnIsAsTrueAsAnother) {
  const auto last_place = [](bool draws_all) {
    Show<Plain> show{GetParam()};
    show.keys[0].walks = true;
    if (draws_all) show.film(show.avatar(0));
    for (int look = 0; look < 8; ++look) {
      show.run(400ms);
      static_cast<void>(show.client(1).view());
    }
    return show.client(1).view()->find(show.avatar(0))->x;
  };
  EXPECT_NEAR(last_place(false), last_place(true), 0.01);
}

TEST_P(Picture, AMarkedTeleportSnapsHoweverShort) {
  for (const Verb verb : {Verb::teleport, Verb::respawn}) {
    Show<Tuned> show{GetParam()};
    show.film(show.avatar(0));
    show.order(verb, show.avatar(0), {.x = 2});
    show.run(1500ms);

    for (const std::vector<Actor>& pictures : show.films) {
      const auto is_between = [](const Actor& actor) { return actor.x != 0 && actor.x != 2; };
      EXPECT_EQ(std::ranges::any_of(pictures, is_between), verb == Verb::respawn);
      EXPECT_NEAR(pictures.back().x, 2, 0.01);
    }
  }
}

TEST_P(Picture, AnotherPlayersAimHoldsWhilePacketsAreLate) {
  for (const bool predict_others : {false, true}) {
    Show<Plain> show{GetParam(), 0, {.predict_others = predict_others}};
    show.keys[0] = {.walks = true, .pitch = 60, .aim = Angle::from_degrees(120)};
    show.run(2s);
    show.film(show.avatar(0));
    for (int cut = 0; cut < 5; ++cut) {
      show.cut_link(1, 30ms);  // with what is on its way, two ticks
      show.run(500ms);
    }
    for (const Actor& actor : show.films[1]) ASSERT_NEAR(actor.pitch, 60, 0.01);
    show.expect_no_jump_or_step_back();

    // For so long that the server releases their keys.
    show.cut_link(0, 700ms);
    show.run(2s);
    for (const Actor& actor : show.films[1]) ASSERT_EQ(actor.aim, show.keys[0].aim);
  }
}

TEST_P(Picture, MyShotStaysMyShotWhenTheRefereeSpawnsForMeJustBefore) {
  Show<Plain> show{GetParam()};
  for (std::uint32_t serial = 2; serial < 5; ++serial) {
    const EntityId shot{show.client(0).player(), serial};
    show.film(shot);
    show.order(Verb::spawn, show.avatar(0), {.kind = Kind::gift, .x = -5, .owner = shot.spawner});
    show.keys[0].fire.press();
    show.run(1s);

    ASSERT_GT(show.films[0].size(), 100U);
    for (std::size_t at = 1; at < show.films[0].size(); ++at) {
      ASSERT_EQ(show.films[0][at].kind, Kind::shot);
      ASSERT_NEAR(show.films[0][at].x - show.films[0][at - 1].x, usual_move, usual_move + 0.01);
    }
  }
  EXPECT_EQ(show.client(0).view()->entities().size(), 8U);
  EXPECT_TRUE(show.all_agree());
}

TEST_P(Picture, AGemGoesWhenItsTakerIsSeenToReachIt) {
  Show<Plain> show{GetParam()};
  show.order(Verb::spawn, {}, {.kind = Kind::gem, .x = 40});
  show.keys[0].walks = true;
  show.run(1s);

  std::set<std::size_t> saw_it_go;
  show.watch([&](std::size_t index, Client<Plain>& player) {
    if (player.view()->find(first_stray) || !saw_it_go.insert(index).second) return;
    EXPECT_NEAR(player.view()->find(show.avatar(0))->x, 39.5, 0.7) << "for " << index;
  });
  show.run(2s);
  EXPECT_EQ(saw_it_go.size(), 2U);
}

}  // namespace
}  // namespace stage
