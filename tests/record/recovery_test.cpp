// Whole matches in virtual time, with a server that keeps journals and dies.
#include <gmock/gmock.h>

#include <filesystem>
#include <map>

#include "netcore/client.hpp"
#include "netcore/memory_network.hpp"
#include "netcore/server.hpp"
#include "record/system.hpp"
#include "support/files.hpp"
#include "support/programs.hpp"
#include "walk_match.hpp"

namespace record_test {
namespace {

namespace fs = std::filesystem;
using namespace netcore;
using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using walk::Walk;

constexpr Address server_address{0x7f000001, default_port};

// A client, its bot, and where it was told that its walker stood on each tick.
struct Seated {
  Client<Walk> client;
  walk::Bot bot;
  std::map<Tick, walk::Walker> confirmed;
  std::vector<notice::Desync> desyncs;
  std::vector<std::string> warnings;

  void update(Time now) {
    client.set_input(bot.input_at(now.time_since_epoch()));
    client.update(now);
    while (const auto heard = client.poll()) {
      if (const auto* desync = std::get_if<notice::Desync>(&*heard)) desyncs.push_back(*desync);
      if (const auto* warning = std::get_if<notice::Warning>(&*heard)) warnings.push_back(warning->text);
    }
    const walk::World* world = client.confirmed();
    if (const walk::Walker* walker = world ? find_walker(*world, client.player()) : nullptr) {
      confirmed[world->tick()] = *walker;
    }
  }
};

class Recovery : public ::testing::Test {
 protected:
  void start_server() {
    server.emplace(ServerOptions{.data_dir = data.path(), .seed = ++starts, .limits = limits},
                   network.listen(server_address));
    relay ? server->host_relay({}) : server->host(Walk{}, settings, {.rooms = {.modes = Mode::both}});
  }

  void kill_server() { server.reset(); }

  Seated& join(ClientOptions options = {}) {
    options.join->settings = to_bytes(settings);
    options.catch_up_time.reset();
    auto link = network.open(LinkConditions::even(60ms, 0.03, 5ms));
    players.push_back({Client<Walk>{std::move(options), {}, std::move(link)}, walk::Bot{players.size()}});
    return players.back();
  }

  void start_match() {
    start_server();
    for (const Mode mode : {Mode::frame, Mode::state, Mode::both}) join({.mode = relay ? Mode::frame : mode});
    run(3s);
    for (const Seated& player : players) seats.push_back(player.client.player());
  }

  void run(Duration duration) {
    for (const Time end = now + duration; now < end; now += 5ms) {
      for (Seated& player : players) player.update(now);
      if (!server) continue;
      server->update(now);
      while (const auto event = server->poll()) {
        if (event->kind == ServerEvent::Kind::warning) warnings.push_back(event->text);
      }
    }
  }

  std::vector<std::string> journals() {
    return replays_in(data.path(), [this] { run(5ms); });
  }

  std::string journal() {
    EXPECT_THAT(journals(), SizeIs(1));
    return journals().at(0);
  }

  void expect_everyone_back() {
    const Tick newest = read_replay_info(journals().back()).last_tick;
    for (std::size_t index = 0; index < seats.size(); ++index) {
      const Client<Walk>& client = players[index].client;
      ASSERT_EQ(client.status(), Status::playing) << index;
      EXPECT_EQ(client.player(), seats[index]);
      EXPECT_EQ(client.confirmed()->players().size(), seats.size());
      EXPECT_LE(std::abs(newest - client.confirmed()->tick()), 8) << index;
    }
  }

  // All that any client has taken as confirmed is what the journal holds.
  void expect_journal_to_hold_what_was_confirmed() {
    Replay<Walk> replay{journal()};
    EXPECT_FALSE(replay.verify().divergence);
    for (const Seated& player : players) {
      EXPECT_GT(player.confirmed.size(), 20U);
      for (const auto& [tick, walker] : player.confirmed) {
        replay.seek(tick);
        ASSERT_EQ(replay.tick(), tick);
        ASSERT_EQ(*find_walker(replay.world(), player.client.player()), walker) << "at tick " << tick.value;
      }
    }
  }

  // The clients were ahead of the journal, and must have given up what only they had.
  void expect_a_fresh_start() {
    run(5s);
    expect_everyone_back();
    for (Seated& player : players) player.confirmed.clear();
    run(3s);
    expect_journal_to_hold_what_was_confirmed();
    for (const Seated& player : players) EXPECT_THAT(player.desyncs, IsEmpty());
  }

  void survive_kills(int count) {
    start_match();
    Dice dice{7};
    for (int kill = 0; kill < count && !HasFailure(); ++kill) {
      run(dice.between(0, 200) * 5ms);
      kill_server();
      run(dice.between(0, 400) * 5ms);
      start_server();
      run(5s);
      expect_everyone_back();
    }
    expect_journal_to_hold_what_was_confirmed();
    for (const Seated& player : players) EXPECT_THAT(player.desyncs, IsEmpty());
    EXPECT_THAT(warnings, IsEmpty());
  }

  test_support::TempDir data;
  test_support::TempDir files;
  Limits limits;
  bool relay = false;
  Walk::Settings settings{.map = walk::Map{32, 32}};
  MemoryNetwork network;
  Time now = Time{} + 1s;
  std::uint64_t starts = 0;
  std::optional<Server> server;
  std::deque<Seated> players;
  std::vector<PlayerId> seats;
  std::vector<std::string> warnings;
};

TEST_F(Recovery, TwentyKillsLoseNoSeatAndNoConfirmedFrame) { survive_kills(20); }

TEST_F(Recovery, ARelayRoomSurvivesKillsToo) {
  relay = true;
  survive_kills(3);
}

TEST_F(Recovery, AServerThatWasStoppedResumesItsRooms) {
  start_match();
  const std::vector<std::string> tokens = players[0].client.tokens();
  const PublicKey key = server->public_key();
  server->stop();
  run(3s);
  kill_server();
  start_server();
  const Seated& returned = join({.join = JoinOptions{.tokens = tokens}, .server_key = key});
  run(2s);
  EXPECT_EQ(returned.client.player(), seats[0]);
  EXPECT_FALSE(Replay<Walk>{journal()}.verify().divergence);
}

TEST_F(Recovery, ClientsThatAreAheadOfACutJournalStartFromABase) {
  start_match();
  const std::uintmax_t reached_the_disk = fs::file_size(journal()) + 1;
  run(20s);
  kill_server();
  fs::resize_file(journal(), reached_the_disk);
  start_server();
  expect_a_fresh_start();
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("cut off")));
}

// By the time that they are back, the room has reached their tick again by another road.
TEST_F(Recovery, ClientsThatWereOnlyALittleAheadDoSoToo) {
  for (const bool relayed : {false, true}) {
    SCOPED_TRACE(relayed);
    relay = relayed;
    start_match();
    const std::uintmax_t reached_the_disk = fs::file_size(journal());
    run(400ms);
    kill_server();
    fs::resize_file(journal(), reached_the_disk);
    start_server();
    expect_a_fresh_start();

    kill_server();
    players.clear();
    seats.clear();
    fs::remove(journal());
  }
}

TEST_F(Recovery, ASeatThatTheJournalLostIsNotTakenFromItsNextOwner) {
  start_match();
  const std::uintmax_t reached_the_disk = fs::file_size(journal());
  const Seated& forgotten = join();
  run(2s);
  const std::vector<std::string> tokens = forgotten.client.tokens();
  players.pop_back();
  kill_server();
  fs::resize_file(journal(), reached_the_disk);
  start_server();

  const Seated& newcomer = join();
  run(2s);
  const Seated& returned = join({.join = JoinOptions{.tokens = tokens}});
  run(2s);
  EXPECT_EQ(newcomer.client.status(), Status::playing);
  EXPECT_EQ(returned.client.status(), Status::playing);
  EXPECT_NE(newcomer.client.player(), returned.client.player());
}

TEST_F(Recovery, PlayGoesOnThroughAFullDiskAndResumesFromWhatWasWritten) {
  start_match();
  {
    const Limit full = full_disk(fs::file_size(journal()) + 15);
    const Tick before = players[0].client.confirmed()->tick();
    run(10s);
    kill_server();
    EXPECT_GT(players[0].client.confirmed()->tick() - before, 190);
  }
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("cannot write")));
  start_server();
  expect_a_fresh_start();
}

TEST_F(Recovery, ARoomResumesFromTheNewestOfItsFiles) {
  limits.journal_size = 1000;
  start_match();
  run(30s);
  kill_server();
  start_server();
  run(5s);
  expect_everyone_back();
  EXPECT_GT(journals().size(), 2U);
}

TEST_F(Recovery, ARoomThatClosedStaysClosed) {
  start_match();
  for (Seated& player : players) player.client.leave();
  run(15s);
  kill_server();
  start_server();
  EXPECT_EQ(server->stats().rooms, 0);
  EXPECT_FALSE(Replay<Walk>{journal()}.verify().divergence);
}

TEST_F(Recovery, ARoomKeepsItsPasswordAndItsJournalDoesNotShowIt) {
  const JoinOptions with_password{.room_password = "open sesame"};
  start_server();
  join({.join = with_password});
  run(2s);
  kill_server();
  start_server();
  const Seated& stranger = join();
  const Seated& guest = join({.join = with_password});
  run(3s);
  EXPECT_EQ(stranger.client.why_out().value().reason, Reason::wrong_password);
  EXPECT_EQ(guest.client.status(), Status::playing);

  // Text is not aligned to bytes in the file.
  const std::string content = test_support::read_file(journal());
  for (unsigned skipped = 0; skipped < 8; ++skipped) {
    detail::BitWriter shifted;
    shifted.append({std::as_bytes(std::span{content}), skipped, content.size() * 8});
    const ByteView stored = shifted.bytes();
    const ByteView secret = std::as_bytes(std::span{with_password.room_password});
    EXPECT_TRUE(std::search(stored.begin(), stored.end(), secret.begin(), secret.end()) == stored.end());
  }
}

TEST_F(Recovery, ARelayRoomFromReleaseOneResumesAndCanBeJoined) {
  fs::copy(test_support::source_file("tests/release/samples/1.0/data"), data.path());
  const Tick stored = read_replay_info(data.file("000002-relay-main.replay")).last_tick;
  ASSERT_GT(stored, Tick{0});
  server.emplace(ServerOptions{.data_dir = data.path()}, network.listen(server_address));
  server->host_relay({.name = "relay"});
  EXPECT_THAT(server->orphaned_rooms(), ElementsAre("caves/main"));

  const Seated& player = join({.join = JoinOptions{.room = "relay/main"}});
  run(3s);
  ASSERT_EQ(player.client.status(), Status::playing);
  EXPECT_GT(player.client.confirmed()->tick(), stored + 40);
  Replay<Walk> replay{data.file("000002-relay-main.replay")};
  replay.seek(player.confirmed.rbegin()->first);
  EXPECT_EQ(*find_walker(replay.world(), player.client.player()), player.confirmed.rbegin()->second);
}

using Recording = Recovery;

TEST_F(Recording, AFrameClientRecordsWhatTheServerDoes) {
  start_match();
  join({.replay_file = files.file("keyframe.replay")});
  join({.base = Base::history, .replay_file = files.file("history.replay")});
  run(5s);
  kill_server();
  start_server();
  run(65s);

  const Replay<Walk> servers{journal()};
  for (const char* name : {"keyframe.replay", "history.replay"}) {
    const Replay<Walk> recorded{files.file(name)};
    const Comparison result = recorded.diff(servers);
    EXPECT_FALSE(result.divergence) << name;
    EXPECT_GT(result.compared, 1300) << name;
    EXPECT_FALSE(recorded.verify().divergence) << name;
  }
  EXPECT_EQ(read_replay_info(files.file("history.replay")).first_tick, Tick{0});
}

TEST_F(Recording, ItGoesOnAfterAVisitToTheStateFeed) {
  start_match();
  Seated& recorder = join({.replay_file = files.file("mine.replay")});
  for (const Mode mode : {Mode::frame, Mode::state, Mode::frame}) {
    recorder.client.set_mode(mode);
    run(3s);
  }
  const Replay<Walk> recorded{files.file("mine.replay")};
  EXPECT_EQ(recorded.last_tick(), recorder.client.confirmed()->tick());
  EXPECT_GT(recorded.last_tick() - recorded.first_tick(), 150);
  EXPECT_FALSE(recorded.diff(Replay<Walk>{journal()}).divergence);
}

TEST_F(Recording, ACorruptedClientLeavesAReportThatReproducesIt) {
  start_match();
  Seated& victim = join({.replay_file = files.file("mine.replay"), .desync_dir = files.file("reports")});
  run(2s);
  victim.client.corrupt_world();
  run(2s);

  ASSERT_THAT(victim.desyncs, SizeIs(1));
  const notice::Desync& desync = victim.desyncs[0];
  EXPECT_THAT(test_support::read_file(desync.report), HasSubstr(to_string(desync.differences.at(0))));
  const Replay<Walk> report{fs::path{desync.report}.replace_extension("replay").string()};
  const Divergence found = report.verify().divergence.value();
  EXPECT_EQ(found.fields_at, desync.tick);
  EXPECT_EQ(found.differences.at(0).field, desync.differences.at(0).field);
  EXPECT_FALSE(Replay<Walk>{files.file("mine.replay")}.diff(Replay<Walk>{journal()}).divergence);
}

TEST_F(Recording, AFileThatCannotBeWrittenIsOneWarning) {
  start_match();
  const Seated& player = join({.replay_file = files.file("no/such.replay")});
  run(3s);
  EXPECT_EQ(player.client.status(), Status::playing);
  EXPECT_THAT(player.warnings, ElementsAre(HasSubstr(test_support::no_such_file)));
}

}  // namespace
}  // namespace record_test
