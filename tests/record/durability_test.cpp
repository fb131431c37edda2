// Each kind of file that the library writes, on a disk that is slow, fails, or loses power.
#include <gmock/gmock.h>

#include <filesystem>

#include "model_disk.hpp"
#include "netcore/save_file.hpp"
#include "platform/file.hpp"
#include "record/desync_report.hpp"
#include "record/journal_store.hpp"
#include "record/replay_writer.hpp"
#include "record/system.hpp"
#include "support/system.hpp"
#include "walk_match.hpp"

namespace record_test {
namespace {

namespace fs = std::filesystem;
using namespace netcore;
using namespace netcore::detail;
using namespace std::chrono_literals;
using test_support::read_file;
using test_support::TempDir;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using ::testing::ThrowsMessage;

void save_text(const std::string& path, std::string_view text, platform::Readers readers = platform::Readers::owner) {
  platform::save_file(path, std::as_bytes(std::span{text}), readers);
}

class Durability : public ::testing::Test {
 protected:
  void TearDown() override { disk.release(); }

  void open_journal() {
    store.emplace(dir.path(), limits);
    journal = store->create(match.room, {}, match.world.get());
  }

  void play(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      match.play(1, *journal);
      store->update(now += 50ms);
    }
  }

  static Tick tick_resumed_from(const std::string& folder) {
    JournalStore other{folder, {}};
    const std::vector<RecoveredRoom> rooms = other.recover("default", &walk_rules());
    EXPECT_THAT(rooms, SizeIs(1));
    return rooms.at(0).world->tick();
  }

  TempDir dir;
  TempDir after;
  ModelDisk disk{dir.path()};
  WalkMatch match;
  Limits limits;
  std::optional<JournalStore> store;
  std::unique_ptr<Journal> journal;
  Time now;
};

TEST_F(Durability, ASavedFileAndItsNewFoldersOutliveAPowerCut) {
  make_folders(dir.file("a/b/"));
  save_text(dir.file("a/b/seat"), "old");
  save_text(dir.file("a/b/seat"), "new");
  disk.cut_power(after.path());
  EXPECT_EQ(read_file(after.file("a/b/seat")), "new");
}

TEST_F(Durability, ASaveThatFailsLeavesTheOldFileAndNothingElse) {
  const std::string path = dir.write("seat", "old");
  disk.fail_syncs(true);
  EXPECT_THAT([&] { save_text(path, "new"); }, ThrowsMessage<std::system_error>(HasSubstr("cannot write " + path)));
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator{dir.path()}, {}), 1);
}

TEST_F(Durability, ASaveFollowsALinkAndNeverOpensAFileToMoreReaders) {
  if (test_support::on_windows) GTEST_SKIP() << "symbolic links need a privilege";
  const std::string path = dir.file("settings");
  save_text(path, "old");
  fs::create_symlink(path, dir.file("link"));
  save_text(dir.file("link"), "new", platform::Readers::anyone);
  EXPECT_EQ(read_file(path), "new");
  EXPECT_TRUE(test_support::is_private(path));
}

TEST_F(Durability, ADesyncReportOutlivesAPowerCut) {
  const fs::path report = write_desync_report(dir.file("reports"), match.room, *match.world, {}, *match.world, {}, {});
  disk.cut_power(after.path());
  EXPECT_EQ(read_file(after.file("reports/" + report.filename().string())), read_file(report.string()));
  EXPECT_EQ(read_replay_info(replays_in(after.path()).at(0)).room, match.room.name);
}

TEST_F(Durability, ARecordingLosesAtMostTwoSecondsAndItsFramesNeverWait) {
  std::optional<ReplayWriter> writer{std::in_place, dir.file("mine.replay"), match.room};
  writer->restart(*match.world);
  const int syncs_before_play = disk.syncs_on_test_thread();
  Dice dice{1};
  for (int cut = 0; cut < 40; ++cut) {
    disk.hold();
    match.play(dice.between(0, 10), *writer);
    disk.cut_power(after.path(), cut % 2 == 0 ? nullptr : &dice);
    disk.release();
    ASSERT_LE(match.world->tick() - HashedReplay{after.file("mine.replay")}.last_tick(), 40);
  }
  EXPECT_EQ(disk.syncs_on_test_thread(), syncs_before_play);

  match.play(1, *writer);
  writer.reset();
  disk.cut_power(after.path());
  EXPECT_EQ(HashedReplay{after.file("mine.replay")}.last_tick(), match.world->tick());
}

TEST_F(Durability, AServerThatStopsLeavesAllOnTheDisk) {
  limits.journal_size = 1000;
  open_journal();
  play(300);
  store.reset();
  disk.cut_power(after.path());
  EXPECT_EQ(tick_resumed_from(after.path()), Tick{300});
}

TEST_F(Durability, AServerThatIsKilledBeforeItsFirstSyncLosesNoFrame) {
  limits.journal_size = 1000;
  disk.hold();
  open_journal();
  play(300);
  for (const fs::path& file : fs::directory_iterator{dir.path()}) fs::copy_file(file, after.path() / file.filename());
  after.write("000099-default-unborn.replay.new", "");
  EXPECT_EQ(tick_resumed_from(after.path()), Tick{300});
  EXPECT_GT(replays_in(after.path()).size(), 1U);
}

TEST_F(Durability, TheDiskLimitKeepsARoomsOldFileUntilTheNewOneIsSynced) {
  limits.disk = 1500;
  open_journal();
  play(20);
  store->flush();
  disk.hold();
  play(1000);
  EXPECT_THAT(store->take_removed(), IsEmpty());
  disk.release();
  store->flush();
  EXPECT_THAT(store->take_removed(), ::testing::Not(IsEmpty()));
}

TEST_F(Durability, AFailedSyncIsCountedAndTheRoomGoesOnInANewFile) {
  open_journal();
  store->flush();
  disk.fail_syncs(true);
  for (int second = 0; second < 5; ++second) {
    play(20);
    disk.release();
  }
  EXPECT_EQ(store->stats().failing_journals, 1);
  EXPECT_GT(store->stats().write_failures, 2U);
  EXPECT_THAT(store->take_warnings(), ::testing::Contains(HasSubstr("cannot sync")));

  disk.fail_syncs(false);
  store->flush();
  play(20);
  EXPECT_EQ(store->stats().failing_journals, 0);
  store->flush();
  EXPECT_THAT(replays_in(dir.path()), SizeIs(3));
  disk.cut_power(after.path());
  EXPECT_EQ(tick_resumed_from(after.path()), Tick{120});
}

// This one takes two seconds of real time, as that is the clock that a disk is late by.
TEST_F(Durability, ADiskThatFallsBehindShowsAsFailingAndHoldsUpNoTick) {
  disk.hold();
  open_journal();
  EXPECT_TRUE(test_support::eventually([this] {
    play(1);
    return store->stats().failing_journals == 1;
  }));
  play(20);
  EXPECT_THAT(store->take_warnings(), ElementsAre(HasSubstr("more than two seconds behind")));
  disk.release();
  store->flush();
  play(1);
  EXPECT_EQ(store->stats().failing_journals, 0);
}

}  // namespace
}  // namespace record_test
