#include "record/journal_store.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <regex>

#include "record/system.hpp"
#include "support/files.hpp"
#include "support/system.hpp"
#include "walk_match.hpp"

namespace record_test {
namespace {

namespace fs = std::filesystem;
using namespace netcore;
using namespace netcore::detail;
using test_support::read_file;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using ::testing::ThrowsMessage;

class Journals : public ::testing::Test {
 protected:
  Journals() { restart(); }

  void restart() {
    journal.reset();
    store.reset();
    store.emplace(dir.path(), limits);
  }

  std::unique_ptr<Journal> create(const WalkMatch& played) {
    return store->create(played.room, server_data, played.room.relay ? nullptr : played.world.get());
  }

  void open_and_play(int ticks) {
    journal = create(match);
    match.play(ticks, *journal);
  }

  void change_server_data() {
    server_data.push_back(std::byte{7});
    journal->set_server_data(server_data);
  }

  std::vector<RecoveredRoom> crash_and_recover() {
    restart();
    return store->recover("default", match.room.relay ? nullptr : &walk_rules());
  }

  // Goes on with the one room that is found, and returns its tick.
  Tick resume() {
    std::vector<RecoveredRoom> rooms = crash_and_recover();
    EXPECT_THAT(rooms, SizeIs(1));
    RecoveredRoom& room = rooms.at(0);
    EXPECT_EQ(room.info.id, match.room.id);
    EXPECT_EQ(room.server_data, server_data);
    if (!room.world) {
      room.world = first_world(walk_rules(), room.info);
      room.for_each_frame([&](const FrameData& frame) { room.world->step(frame, Certainty::confirmed); });
    }
    EXPECT_EQ(hash_world(*room.world), match.hash_at(room.world->tick()));
    match.world = std::move(room.world);
    journal = std::move(room.journal);
    return match.world->tick();
  }

  std::vector<std::string> files() {
    store->flush();
    return replays_in(dir.path());
  }
  std::string only_file() {
    EXPECT_THAT(files(), SizeIs(1));
    return files().at(0);
  }
  std::uintmax_t bytes_on_disk() {
    std::uintmax_t total = 0;
    for (const std::string& file : files()) total += fs::file_size(file);
    return total;
  }
  void overwrite(const std::string& path, std::string_view content) const {
    dir.write(fs::path{path}.filename().string(), content);
  }

  test_support::TempDir dir;
  Limits limits;
  std::optional<JournalStore> store;
  std::unique_ptr<Journal> journal;
  WalkMatch match;
  Bytes server_data{std::byte{42}};
};

TEST_F(Journals, ARoomResumesInItsOneFileThroughManyCrashes) {
  open_and_play(0);
  for (int crash = 0; crash < 5; ++crash) {
    ASSERT_EQ(resume(), Tick{crash * 700});
    match.play(700, *journal);
  }
  EXPECT_THAT(store->take_warnings(), IsEmpty());
  const HashedReplay replay{only_file()};
  EXPECT_EQ(replay.info().frames, 3500);
  EXPECT_EQ(replay.info().keyframes, 3);
  EXPECT_FALSE(replay.verify().divergence);
}

TEST_F(Journals, CutAtAnyByteItRecoversToItsLastWholeRecordAndGoesOn) {
  open_and_play(0);
  const std::string path = only_file();
  std::vector<std::uintmax_t> size_at_tick{fs::file_size(path)};
  while (size_at_tick.size() <= 40) {
    match.play(1, *journal);
    size_at_tick.push_back(fs::file_size(path));
  }
  const std::string whole = read_file(path);

  for (std::size_t size = whole.size(); size-- > 0;) {
    overwrite(path, whole.substr(0, size));
    const Tick expected{std::ranges::upper_bound(size_at_tick, size) - size_at_tick.begin() - 1};
    if (expected < Tick{0}) {
      ASSERT_THAT(crash_and_recover(), IsEmpty());
      ASSERT_THAT(store->take_warnings(), ElementsAre(HasSubstr("cut off")));
      continue;
    }
    ASSERT_EQ(resume(), expected) << size;
    match.play(1, *journal);
    const ReplayInfo info = read_replay_info(path);
    ASSERT_EQ(info.last_tick, expected + 1);
    ASSERT_FALSE(info.cut_at);
  }
}

TEST_F(Journals, AFinishedRoomIsNeverResumedAndStaysAReplay) {
  open_and_play(50);
  {
    const Limit full = full_disk(fs::file_size(only_file()));
    journal->finish();
  }
  match.play(5, *journal);
  EXPECT_THAT(crash_and_recover(), IsEmpty());
  EXPECT_THAT(store->take_warnings(), IsEmpty());
  EXPECT_EQ(HashedReplay{only_file()}.last_tick(), Tick{50});
}

TEST_F(Journals, EachLobbyGetsItsOwnRoomsOnce) {
  for (const char* name : {"a/1", "ab/1", "a/2"}) create(WalkMatch{1, name});
  restart();
  EXPECT_THAT(store->unclaimed(), ElementsAre("a/1", "a/2", "ab/1"));
  const std::vector<RecoveredRoom> first = store->recover("a", &walk_rules());
  EXPECT_THAT(store->unclaimed(), ElementsAre("ab/1"));
  ASSERT_THAT(first, SizeIs(2));
  EXPECT_EQ(first[0].info.name, "a/1");
  EXPECT_THAT(store->recover("a", &walk_rules()), IsEmpty());
  EXPECT_THAT(store->recover("ab", &walk_rules()), SizeIs(1));
}

TEST_F(Journals, OfTwoOpenFilesForOneRoomTheNewerWins) {
  create(WalkMatch{1, match.room.name, 99});
  open_and_play(20);
  EXPECT_EQ(resume(), Tick{20});
  journal->finish();
  EXPECT_THAT(crash_and_recover(), IsEmpty());
}

TEST_F(Journals, OneThatIsDamagedOrOfOtherRulesIsLeftAloneWithAWarning) {
  open_and_play(50);
  std::string content = read_file(only_file());
  content[content.size() / 2] ^= 1;
  overwrite(only_file(), content);
  WalkMatch newer{1, "default/newer"};
  ++newer.room.game_version;
  create(newer);
  WalkMatch relayed{1, "default/relayed"};
  relayed.room.relay = true;
  create(relayed);
  WalkMatch{}.record(dir.file("000009-a-clients-recording.replay"), 5);
  std::map<std::string, std::string> before;
  for (const std::string& file : files()) before[file] = read_file(file);

  limits.disk = 1;
  EXPECT_THAT(crash_and_recover(), IsEmpty());
  EXPECT_THAT(store->take_warnings(),
              ElementsAre(HasSubstr("relay"), HasSubstr("version of the rules"), HasSubstr("damaged at offset")));
  open_and_play(50);
  for (const auto& [file, was] : before) EXPECT_EQ(read_file(file), was) << file;
}

TEST_F(Journals, OneThatPlaysDifferentlyResumesWithAWarning) {
  open_and_play(25);
  match.corrupt();
  match.play(25, *journal);
  EXPECT_THAT(crash_and_recover(), SizeIs(1));
  EXPECT_THAT(store->take_warnings(), ElementsAre(HasSubstr("plays differently from tick 30")));
  EXPECT_THAT(crash_and_recover(), SizeIs(1));
  EXPECT_THAT(store->take_warnings(), IsEmpty());
}

TEST_F(Journals, ARoomsNameNeverBecomesAPath) {
  const std::vector<std::string> names{"default/../../up", "default//etc/passwd", "default/a b",
                                       "default/a-b",      "default/A-B",         {"default/nul\0\n\\", 14},
                                       "default/部屋",     "default/..",          "default/" + std::string(5000, 'x')};
  for (const std::string& name : names) create(WalkMatch{1, name});
  ASSERT_THAT(files(), SizeIs(names.size()));
  for (const fs::path file : files()) {
    EXPECT_EQ(file.parent_path(), dir.path());
    EXPECT_TRUE(std::regex_match(file.filename().string(), std::regex{R"([0-9]{6}-[-a-zA-Z0-9]{1,48}\.replay)"}))
        << file;
  }
  std::vector<std::string> recovered;
  for (const RecoveredRoom& room : crash_and_recover()) recovered.push_back(room.info.name);
  EXPECT_EQ(recovered, names);
}

TEST_F(Journals, ItRotatesWithoutLosingAFrame) {
  limits.journal_size = 2000;
  restart();
  open_and_play(2000);
  EXPECT_EQ(resume(), Tick{2000});
  ASSERT_GT(files().size(), 3U);
  Tick reached;
  for (const std::string& file : files()) {
    const HashedReplay replay{file};
    EXPECT_EQ(replay.first_tick(), std::exchange(reached, replay.last_tick()));
    EXPECT_LT(replay.info().bytes, limits.journal_size + 100);
    EXPECT_FALSE(replay.verify().divergence);
  }
  EXPECT_EQ(reached, Tick{2000});
}

TEST_F(Journals, TheDiskLimitTakesTheOldestFinishedFiles) {
  for (const char* name : {"default/old", "default/new"}) {
    WalkMatch past{2, name};
    journal = create(past);
    past.play(200, *journal);
    journal->finish();
  }
  limits.disk = bytes_on_disk() + 100;
  restart();
  open_and_play(100);
  EXPECT_THAT(files(), ElementsAre(HasSubstr("new"), HasSubstr("main")));
  EXPECT_THAT(store->take_removed(), ElementsAre(dir.file("000001-default-old.replay")));

  // In the end the room has only its own past to give up.
  for (int round = 0; round < 50; ++round) {
    match.play(50, *journal);
    ASSERT_LE(bytes_on_disk(), limits.disk);
  }
  EXPECT_THAT(store->take_warnings(), IsEmpty());
  EXPECT_EQ(resume(), Tick{2600});
}

TEST_F(Journals, ByDefaultNoReplayIsRemoved) {
  for (int count = 0; count < 6; ++count) create(match)->finish();
  for (const std::string& file : files()) fs::resize_file(file, max_replay_size);
  restart();
  open_and_play(50);
  EXPECT_THAT(files(), SizeIs(7));
  EXPECT_THAT(store->take_removed(), IsEmpty());
}

TEST_F(Journals, TheDiskLimitSparesAReplayThatWasRenamed) {
  for (int count = 0; count < 3; ++count) create(match)->finish();
  limits.disk = bytes_on_disk();
  fs::rename(files().at(0), dir.file("000001-default-main-final.replay"));
  restart();
  fs::rename(files().at(1), dir.file("000002-keep.replay"));
  open_and_play(1000);
  EXPECT_THAT(files(), AllOf(Contains(HasSubstr("final")), Contains(HasSubstr("keep"))));
  EXPECT_EQ(store->take_removed().at(0), dir.file("000003-default-main.replay"));
}

TEST_F(Journals, ARoomWhoseFileIsDeletedOrRenamedGoesOnInANewOne) {
  open_and_play(20);
  for (const bool renamed : {false, true}) {
    const std::string path = files().back();
    // Under Wine, a file that is removed would keep its name for as long as it is open.
    fs::rename(path, dir.file(renamed ? "000001-keep.replay" : "bin"));
    if (!renamed) fs::remove(dir.file("bin"));
    match.play(1, *journal);
    store->flush();
    EXPECT_FALSE(journal->is_healthy());
    match.play(19, *journal);
    store->flush();
    EXPECT_TRUE(journal->is_healthy());
    EXPECT_THAT(store->take_warnings(), ElementsAre(HasSubstr(path)));
  }
  EXPECT_EQ(resume(), Tick{60});
  EXPECT_EQ(read_replay_info(dir.file("000001-keep.replay")).last_tick, Tick{41});
}

TEST_F(Journals, ARestartGoesBackToAnEarlierWorld) {
  open_and_play(30);
  const auto last_good = match.world->clone();
  match.play(7, *journal);
  journal->restart(*last_good);
  EXPECT_EQ(resume(), Tick{30});
}

TEST_F(Journals, MoreRoomsThanTheProcessMayOpenFilesRecordAndResume) {
  constexpr std::size_t rooms = 200;
  const Limit limit = open_file_limit(64);
  restart();
  match.room.relay = true;
  std::vector<std::unique_ptr<Journal>> journals;
  while (journals.size() < rooms) {
    match.room.name = "default/" + std::to_string(journals.size());
    journals.push_back(create(match));
  }
  for (Time now; match.world->tick() < Tick{20}; now += std::chrono::milliseconds{50}) {
    store->update(now);
    const FrameData& frame = match.step();
    for (const auto& each : journals) each->append(frame, nullptr);
  }
  store->flush();
  EXPECT_EQ(store->stats().write_failures, 0U);
  journals.clear();

  std::size_t frames = 0;
  for (const RecoveredRoom& room : crash_and_recover()) room.for_each_frame([&](const FrameData&) { ++frames; });
  EXPECT_EQ(frames, rooms * 20);
  EXPECT_THAT(store->take_warnings(), IsEmpty());
}

TEST_F(Journals, AFullDiskIsOneWarningAndThenAKeyframe) {
  open_and_play(100);
  {
    const Limit full = full_disk(fs::file_size(only_file()) + 31);
    match.play(200, *journal);
  }
  EXPECT_FALSE(journal->is_healthy());
  EXPECT_EQ(store->stats().failing_journals, 1);
  EXPECT_EQ(store->stats().write_failures, 10U);
  EXPECT_THAT(store->take_warnings(), ElementsAre(HasSubstr("cannot write " + only_file())));
  EXPECT_GE(HashedReplay{only_file()}.last_tick(), Tick{100});

  match.play(100, *journal);
  EXPECT_TRUE(journal->is_healthy());
  EXPECT_EQ(store->stats().failing_journals, 0);
  EXPECT_EQ(resume(), Tick{400});
  EXPECT_THAT(read_replay_info(only_file()).gaps, SizeIs(1));
  EXPECT_THAT(store->take_warnings(), IsEmpty());
  EXPECT_FALSE(HashedReplay{only_file()}.verify().divergence);
}

TEST_F(Journals, ARoomThatOpensOnAFullDiskGetsItsFileLater) {
  {
    const Limit full = full_disk(20);
    open_and_play(100);
  }
  EXPECT_THAT(files(), IsEmpty());
  EXPECT_THAT(store->take_warnings(), SizeIs(1));
  match.play(20, *journal);
  EXPECT_EQ(resume(), Tick{120});
}

TEST_F(Journals, ARelayRoomKeepsEveryFrameThroughAFullDiskAndACrash) {
  match.room.relay = true;
  open_and_play(50);
  EXPECT_EQ(resume(), Tick{50});
  {
    const Limit full = full_disk(fs::file_size(only_file()) + 31);
    match.play(100, *journal);
  }
  match.play(50, *journal);
  EXPECT_THAT(store->take_warnings(), SizeIs(1));
  EXPECT_EQ(resume(), Tick{200});

  HashedReplay replay{only_file()};
  replay.seek({123});
  EXPECT_EQ(replay.hash(), match.hash_at({123}));
}

TEST_F(Journals, ARelayRoomsJournalGoesOnPastTheSizeOfOneFile) {
  limits.journal_size = 1000;
  restart();
  match.room.relay = true;
  open_and_play(1000);
  EXPECT_THAT(store->take_warnings(), IsEmpty());
  EXPECT_GT(bytes_on_disk(), 2000U);
  EXPECT_EQ(resume(), Tick{1000});
}

class JournalsOfEitherKind : public Journals, public ::testing::WithParamInterface<bool> {
 protected:
  JournalsOfEitherKind() { match.room.relay = GetParam(); }
};
INSTANTIATE_TEST_SUITE_P(Relay, JournalsOfEitherKind, ::testing::Bool());

TEST_P(JournalsOfEitherKind, KeepTheServersLastDataAndPlayPastIt) {
  open_and_play(0);
  for (int round = 1; round <= 3; ++round) {
    change_server_data();
    change_server_data();
    EXPECT_EQ(resume(), Tick{50 * (round - 1)});
    match.play(50, *journal);
  }
  const std::uintmax_t size = bytes_on_disk();
  journal->set_server_data(server_data);
  EXPECT_EQ(bytes_on_disk(), size);
  EXPECT_THAT(store->take_warnings(), IsEmpty());

  HashedReplay replay{only_file()};
  EXPECT_FALSE(replay.verify().divergence);
  replay.seek({123});
  EXPECT_EQ(replay.hash(), match.hash_at({123}));
}

TEST_P(JournalsOfEitherKind, KeepTheServersDataThroughAFullDisk) {
  {
    const Limit full = full_disk(20);
    open_and_play(10);
    change_server_data();
    match.play(40, *journal);
  }
  match.play(50, *journal);
  EXPECT_EQ(resume(), Tick{100});
  {
    const Limit full = full_disk(fs::file_size(only_file()) + 5);
    change_server_data();
    match.play(50, *journal);
  }
  match.play(50, *journal);
  EXPECT_EQ(resume(), Tick{200});
}

TEST_F(Journals, TheServersDataGoesOnInTheNextFile) {
  limits.journal_size = 4000;
  restart();
  open_and_play(10);
  change_server_data();
  match.play(2000, *journal);
  EXPECT_GT(files().size(), 1U);
  EXPECT_EQ(resume(), Tick{2010});
}

TEST_F(Journals, AServerWhoseFolderIsMovedStaysOutOfTheNextOneThere) {
  const std::string data = dir.file("data");
  JournalStore first{data, {}};
  journal = first.create(match.room, {}, match.world.get());
  first.flush();
  fs::rename(data, dir.file("moved"));
  const JournalStore second{data, {}};
  for (int second_of_play = 0; second_of_play < 3; ++second_of_play) {
    match.play(20, *journal);
    first.flush();
  }
  EXPECT_EQ(first.stats().failing_journals, 1);
  EXPECT_THAT(first.take_warnings(), Contains(HasSubstr("moved or removed")));
  EXPECT_THAT(replays_in(data), IsEmpty());
}

TEST_F(Journals, AKeyThatIsMissingBesideAnOpenJournalIsNotReplaced) {
  const auto load = [this] { return store->key([] { return SecretKey{7}; }); };
  load();
  open_and_play(1);
  fs::remove(dir.file("server.key"));
  restart();
  EXPECT_THAT(load,
              ThrowsMessage<std::runtime_error>(AllOf(HasSubstr("server.key is missing"), HasSubstr(only_file()))));
  EXPECT_FALSE(fs::exists(dir.file("server.key")));

  resume();
  journal->finish();
  restart();
  EXPECT_EQ(load(), SecretKey{7});
}

TEST_F(Journals, AKeyThatLinksToNothingIsNotReplaced) {
  if (test_support::on_windows) GTEST_SKIP() << "symbolic links need a privilege";
  fs::create_symlink(dir.file("unmounted/key"), dir.file("server.key"));
  EXPECT_THAT([this] { store->key([] { return SecretKey{7}; }); },
              ThrowsMessage<std::runtime_error>(HasSubstr("server.key")));
  EXPECT_TRUE(fs::is_symlink(dir.file("server.key")));
}

TEST_F(Journals, TwoServersCannotShareAFolderEvenWithoutItsLockFile) {
  fs::remove(dir.file("lock"));
  EXPECT_THAT([this] { JournalStore(dir.path(), {}); }, ThrowsMessage<std::runtime_error>(HasSubstr("another server")));
  const std::string file = dir.write("file", "");
  EXPECT_THAT([&] { JournalStore(file + "/data", {}); }, ThrowsMessage<std::runtime_error>(HasSubstr("cannot make")));
}

TEST_F(Journals, TheKeyIsMadeOnceAndKeptPrivate) {
  const SecretKey made{0xab, 0x01, 0xff};
  const auto load = [this] { return store->key([] { return SecretKey{}; }); };
  EXPECT_EQ(store->key([&] { return made; }), made);
  restart();
  EXPECT_EQ(load(), made);
  EXPECT_TRUE(test_support::is_private(dir.file("server.key")));

  const std::string zeros(58, '0');
  dir.write("server.key", "\xef\xbb\xbf\r\nNETCORE-SERVER-KEY 1 \r\n\r\nAB01FF" + zeros + " \r\n");
  EXPECT_EQ(load(), made);
  dir.write("server.key", {"n\0e\0t\0", 6});
  EXPECT_THAT(load, ThrowsMessage<std::runtime_error>(AllOf(HasSubstr("server.key"), HasSubstr("not UTF-8"))));
  dir.write("server.key", "netcore-server-key 2\n");
  EXPECT_THAT(load, ThrowsMessage<std::runtime_error>(HasSubstr("newer version")));
  for (const std::string& damaged :
       {std::string{}, "netcore-server-key 1\n" + zeros, "netcore-server-key 1\nab01fg" + zeros}) {
    dir.write("server.key", damaged);
    EXPECT_THAT(load, ThrowsMessage<std::runtime_error>(HasSubstr("holds no server key")));
    EXPECT_EQ(read_file(dir.file("server.key")), damaged);
  }
}

}  // namespace
}  // namespace record_test
