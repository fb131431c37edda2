// A server that stops, rules that fail, and a client that stalls.
#include "rooms.hpp"
#include "support/files.hpp"

namespace server_test {
namespace {

void stop_server(AnyMatch& match) {
  match.server().stop("closed for an upgrade");
  ASSERT_TRUE(match.run_until([&] { return match.server().stopped(); }, 4s));
  match.crash_server();
}

TEST(CleanStop, OfARoomThatWillResumeKeepsItsPlayersAndSpectatorsWaiting) {
  for (const bool relay : {false, true}) {
    const test_support::TempDir data;
    Match<Tally> match{{.link = LinkConditions::even(60ms, 0.05),
                        .lobby = {.rooms = {.size = 2}},
                        .server = {.password = "front door", .data_dir = data.path()},
                        .relay = relay,
                        .encrypt = true}};
    match.add_spectator(Mode::automatic);
    ASSERT_TRUE(match.settle());
    const PlayerId seat = match.client(0).player();
    stop_server(match);
    match.run(30s);
    EXPECT_EQ(match.client(0).status(), Status::reconnecting);
    EXPECT_THAT(match.notices<notice::Warning>(0).at(0).text, HasSubstr("closed for an upgrade"));

    match.restart_server();
    EXPECT_TRUE(match.settle()) << match.all_agree();
    EXPECT_EQ(match.client(0).player(), seat);
    for (std::size_t index = 0; index < match.size(); ++index) expect_in(match.client(index), "default/main");
  }
}

TEST(CleanStop, IsNamedAtOnceIfNothingWillResumeAndElseWhenTheWaitIsOver) {
  const test_support::TempDir data;
  for (const std::string& folder : {std::string{}, data.path()}) {
    Match<Tally> match{{.players = 1, .server = {.data_dir = folder}}};
    ASSERT_TRUE(match.settle());
    stop_server(match);
    match.run(folder.empty() ? 100ms : ClientOptions{}.reconnect_timeout + 1s);
    expect_out(match.client(0), Reason::server_stopped, "closed for an upgrade");
  }
}

// Its one entity heals by a point a tick, up to a cap that may be too high.
struct Healing {
  static constexpr GameId id{"healing", 1};
  struct Entity {
    int health = 0;
    void serialize(auto& archive) { archive(field("health", health, 0, 103)); }
  };
  int cap = 1000;

  void step(World<Healing>& world, const Frame<Healing>& /*frame*/) const {
    if (world.entities().empty()) world.spawn({});
    for (auto& [entity, patient] : world.entities()) patient.health = std::min(patient.health + 1, cap);
  }
};

TEST(ValueOutOfRange, IsNamedAndItsMatchResumesFromTheLastGoodTickOnceTheRulesAreMended) {
  for (const Mode mode : {Mode::frame, Mode::state}) {
    const test_support::TempDir data;
    std::vector<std::string> tokens;
    {
      Match<Healing> match{{.players = 1, .mode = mode, .server = {.data_dir = data.path()}}};
      ASSERT_TRUE(match.settle());
      tokens = match.client(0).tokens();
      const RoomHandle<Healing> room = match.room();
      match.run(6s);
      expect_out(match.client(0), Reason::room_failed, "entity 0.1 health holds 1");
      EXPECT_THAT(match.client(0).why_out()->text, HasSubstr("0 to 103"));
      EXPECT_EQ(room.world().entities()[0].value.health, 103);
      EXPECT_FALSE(room.save().empty());
    }
    Match<Healing> mended{{.players = 0, .server = {.data_dir = data.path()}, .seed = 9}, {}, {.cap = 103}};
    EXPECT_EQ(mended.world().tick(), Tick{104});
    mended.add_client({{.mode = mode, .join = JoinOptions{.tokens = tokens}}});
    EXPECT_TRUE(mended.settle());
    EXPECT_EQ(mended.client(0).player(), PlayerId{1});
  }
}

TEST(Stall, AtAnyMomentOfConnectingCostsNoJoin) {
  for (const std::string password : {"", "front door"}) {
    for (Duration before{}; before < 800ms; before += 40ms) {
      Match<Tally> match{{.players = 0,
                          .link = LinkConditions::even(100ms),
                          .lobby = {.rooms = {.password = password}},
                          .server = {.password = password},
                          .encrypt = true,
                          .picture = 16ms,
                          .server_pace = 16ms}};
      ClientOptions options = match.client_options();
      options.join->room_password = password;
      const std::size_t loader = match.add_client(options);
      match.run(before);
      match.freeze(loader, 12s);
      match.run(18s);
      EXPECT_EQ(match.client(loader).status(), Status::playing) << before.count();
      EXPECT_EQ(match.server().stats().seats, 1);
    }
  }
}

}  // namespace
}  // namespace server_test
