// Games with an Engine.
#include <map>

#include "depot.hpp"
#include "netcore/replay.hpp"
#include "netcore/testing/sync_test.hpp"
#include "record/replay_encoder.hpp"
#include "support/data_dir.hpp"
#include "support/files.hpp"

namespace server_test {
namespace {

std::vector<int> heights_in(const World<Depot>& world) {
  std::vector<int> heights;
  for (const auto& [id, thing] : world.entities()) heights.push_back(thing.height);
  return heights;
}

TEST(Engine, TwoRoomsEachStepTheirOwnOnceATick) {
  const ShakyDepot game;
  Match<ShakyDepot> match{{.players = 2, .link = LinkConditions::even(100ms, 0.05)}, {}, game};
  match.run(1s);
  const long users = game.engines.use_count();
  auto other = match.server().open_room<ShakyDepot>("other");
  match.run(2s);

  EXPECT_EQ(*game.engines, 2);
  EXPECT_EQ(match.world().shared, match.world().tick().value);
  EXPECT_EQ(other.world().shared, other.world().tick().value);
  EXPECT_GT(other.world().shared, 30);
  EXPECT_TRUE(match.all_agree());

  EXPECT_EQ(game.engines.use_count(), users + 1);
  other.close("over");
  EXPECT_EQ(game.engines.use_count(), users) << "the engine ends with its room, and not with the handle";
}

TEST(Engine, HasNoFrameFeed) {
  try {
    const Match<ShakyDepot> match{{.lobby = {.rooms = {.modes = Mode::both}}}};
    ADD_FAILURE() << "the lobby opened";
  } catch (const std::invalid_argument& error) {
    EXPECT_THAT(error.what(), HasSubstr("Engine"));
  }
}

TEST(Engine, AClientThatHasOneLeavesARelayRoom) {
  Server server{{.bind = "127.0.0.1", .port = 0}};
  server.host_relay({});
  Client<ShakyDepot> client{{.address = to_string(server.address())}};
  EXPECT_TRUE(test_support::eventually([&] {
    server.update(now());
    client.update(now());
    return client.why_out().has_value();
  }));
  expect_out(client, Reason::mode_forbidden, "Engine");
}

TEST(Engine, ARoomResumesExactlyWhereItCrashedAndItsReplayIsTrue) {
  const test_support::TempDir dir;
  Match<ShakyDepot> match{{.players = 3, .server = {.data_dir = dir.path()}}};
  std::map<Tick, std::vector<int>> seen;
  match.serve([&](Server& server) {
    if (const auto room = server.room<Depot>("main")) seen[room->world().tick()] = heights_in(room->world());
  });
  match.run(2s);
  match.room().submit({"hello"});
  match.client(2).leave();
  for (int crashes = 0; crashes < 2; ++crashes) {
    match.run(1030ms);
    const Bytes before = match.room().save();
    match.crash_server();
    match.restart_server();
    EXPECT_EQ(match.room().save(), before);
    EXPECT_TRUE(match.settle(20s));
  }
  match.client(0).leave();
  match.client(1).leave();
  match.add_client();
  match.run(500ms);
  match.set_picture(3, 40ms);
  match.run(61s);  // past a checkpoint
  const Tick last = match.world().tick();
  EXPECT_EQ(match.world().shared, last.value);
  match.crash_server();

  // The clients' game has no engine, and needs none to play it.
  Replay<Depot> replay{test_support::replays_in(dir.path()).at(0)};
  EXPECT_THAT(replay.info().gaps, ::testing::IsEmpty());
  std::vector<std::string> events;
  while (replay.step()) {
    ASSERT_EQ(heights_in(replay.world()), seen.at(replay.tick())) << "at tick " << replay.tick().value;
    for (const std::string& event : replay.events()) events.push_back(event);
  }
  EXPECT_EQ(replay.tick(), last);
  EXPECT_THAT(events, ::testing::ElementsAre("hello"));
  replay.seek(Tick{33});
  EXPECT_EQ(heights_in(replay.world()), seen.at(Tick{33}));
  EXPECT_GT(replay.verify().compared, 100);
  EXPECT_FALSE(replay.verify().divergence);
}

TEST(Engine, AValueOutOfRangeNeverReachesTheJournal) {
  const test_support::TempDir dir;
  Match<ShakyDepot> match{{.players = 1, .server = {.data_dir = dir.path()}}};
  match.run(1230ms);
  auto room = match.room();
  const Bytes good = room.save();
  room.submit({"explode"});
  match.run(1s);
  expect_out(match.client(0), Reason::room_failed, "height holds -1");
  EXPECT_EQ(room.save(), good);

  match.crash_server();
  match.restart_server();
  EXPECT_EQ(match.room().save(), good);
}

TEST(Engine, ARecordOfANewerFormatIsNamedAsSuch) {
  detail::ReplayEncoder encoder{detail::FileState::recording, {.game = "depot", .game_version = 1, .relay = true}};
  Bytes file{encoder.pending().begin(), encoder.pending().end()};
  detail::put_record(file, 0, detail::RecordKind::extended_frame, Bytes(8, std::byte{detail::extended_format + 1}));
  try {
    const Replay<Depot> replay{file};
    ADD_FAILURE() << "it opened";
  } catch (const ReplayError& error) {
    EXPECT_EQ(error.kind(), ReplayError::Kind::newer_format) << error.what();
  }
}

TEST(Engine, TheSyncTestRunsItOnceAndRepeatsOnlyStep) {
  const ShakyDepot game;
  const SyncReport report = sync_test(game, {.input = [](Dice&, None&) {}, .match = {.ticks = 50}});
  EXPECT_TRUE(report.passed()) << report;
  EXPECT_THAT(report.hooks, HasSubstr("Engine; not found"));
  EXPECT_EQ(*game.engines, 1);
}

}  // namespace
}  // namespace server_test
