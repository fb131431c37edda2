#include "netcore/replay.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <set>

#include "record/desync_report.hpp"
#include "record/journal_store.hpp"
#include "record/playback.hpp"
#include "record/replay_writer.hpp"
#include "record/system.hpp"
#include "support/programs.hpp"
#include "walk_match.hpp"
#include "world/diff.hpp"

namespace record_test {
namespace {

using namespace netcore;
using namespace netcore::detail;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using Kind = ReplayError::Kind;
using test_support::read_file;

constexpr int minute = 1200;

Bytes bytes_of(std::string_view text) {
  const ByteView bytes = std::as_bytes(std::span{text});
  return {bytes.begin(), bytes.end()};
}

template <class Source>
std::optional<ReplayError> error_of(Source source) {
  try {
    static_cast<void>(HashedReplay{std::move(source)}.verify());
    return std::nullopt;
  } catch (const ReplayError& error) {
    return error;
  }
}

std::vector<FileRecord> records_in(const std::string& path) {
  const ReplayFile file{path};
  std::vector<FileRecord> records;
  RecordReader reader{file.source()};
  for (std::size_t offset = preamble_size; offset < file.whole_size(); offset = records.back().end) {
    records.push_back(reader.reread(offset));
    records.back().payload = {};
  }
  return records;
}

class Replays : public ::testing::Test {
 protected:
  // The first player is moved at tick 95, where no frame says so.
  void record_corrupted(const std::string& file, int ticks) {
    WalkMatch corrupted;
    ReplayWriter writer{file, corrupted.room};
    writer.restart(*corrupted.world);
    corrupted.play(95, writer);
    corrupted.corrupt();
    corrupted.play(ticks - 95, writer);
  }

  test_support::TempDir dir;
  std::string path = dir.file("match.replay");
  std::string other_path = dir.file("other.replay");
  WalkMatch match;
};

TEST_F(Replays, StepThroughEveryWorldAndEvent) {
  std::vector<std::size_t> event_counts{0};
  ReplayWriter writer{path, match.room};
  writer.restart(*match.world);
  for (int tick = 0; tick < 2 * minute + 50; ++tick) {
    match.play(1, writer);
    event_counts.push_back(match.world->core().events.size());
  }

  HashedReplay replay{path};
  EXPECT_EQ(replay.info().keyframes, 3);
  EXPECT_EQ(replay.info().room, "default/main");
  EXPECT_EQ(replay.tick(), Tick{0});
  std::size_t steps = 0;
  while (replay.step()) {
    ASSERT_EQ(replay.hash(), match.hash_at(replay.tick()));
    ASSERT_EQ(replay.events().size(), event_counts.at(++steps));
  }
  EXPECT_EQ(steps, 2U * minute + 50);
  EXPECT_EQ(replay.world().players().size(), 2U);
  EXPECT_GT(*std::ranges::max_element(event_counts), 0U);
}

TEST_F(Replays, SeekAnywhereInEitherDirection) {
  match.record(path, 2 * minute + 50);
  HashedReplay replay{path};
  for (const std::int64_t tick : {2000, 2001, 3, minute, minute - 1, minute + 1, 2 * minute + 50, 0}) {
    replay.seek({tick});
    ASSERT_EQ(replay.tick(), Tick{tick});
    EXPECT_EQ(replay.hash(), match.hash_at({tick}));
  }
  replay.seek({INT64_MAX});
  EXPECT_EQ(replay.tick(), replay.last_tick());
  replay.seek({INT64_MIN});
  EXPECT_EQ(replay.tick(), replay.first_tick());
}

TEST_F(Replays, ARestartSpansAGapOrReplacesWhatItGoesBackOver) {
  WalkMatch wrong{3};
  ReplayWriter writer{path, match.room};
  const auto skip_to = [this](std::int64_t tick) {
    while (match.world->tick() < Tick{tick}) match.step();
  };
  skip_to(10);
  match.play(10, writer);  // with no restart before it, the first world is that of tick 11
  writer.restart(*wrong.world);
  wrong.play(60, writer);
  skip_to(50);
  writer.restart(*match.world);
  match.play(10, writer);
  skip_to(100);
  match.play(5, writer);

  HashedReplay replay{path};
  EXPECT_EQ(replay.info().frames, 64);
  ASSERT_EQ(replay.info().gaps.size(), 1U);
  EXPECT_EQ(replay.info().gaps[0].from, Tick{60});
  EXPECT_EQ(replay.info().gaps[0].to, Tick{101});
  replay.seek({49});
  EXPECT_EQ(replay.hash(), wrong.hash_at({49}));
  replay.step();
  EXPECT_EQ(replay.hash(), match.hash_at({50}));
  replay.seek({80});
  EXPECT_EQ(replay.tick(), Tick{60});
  replay.step();
  EXPECT_EQ(replay.tick(), Tick{101});
  EXPECT_EQ(replay.hash(), match.hash_at({101}));
  EXPECT_FALSE(replay.verify().divergence);
}

TEST_F(Replays, AnHourOfEmptyFramesStaysSmall) {
  WalkMatch empty{0};
  empty.record(path, 60 * minute);
  EXPECT_LT(read_replay_info(path).bytes, 256U << 10U);
}

TEST_F(Replays, VerifyGivesTheFirstBadHashAndTheFieldsAtTheNextKeyframe) {
  match.record(path, minute);
  const Comparison good = HashedReplay{path}.verify();
  EXPECT_FALSE(good.divergence);
  EXPECT_EQ(good.compared, minute / 10 + 1);

  ReplayWriter writer{path, match.room};
  writer.restart(*match.world);
  match.play(95, writer);
  match.world->core().server.last_command = 7;
  match.play(minute, writer);
  const Divergence found = HashedReplay{path}.verify().divergence.value();
  EXPECT_EQ(found.tick, Tick{minute + 100});
  EXPECT_EQ(found.fields_at, Tick{2 * minute});
  EXPECT_EQ(to_string(found.differences.at(0)), "shared server.last_command: 0 against 7");
}

TEST_F(Replays, DiffComparesTheTicksThatBothHave) {
  WalkMatch{}.record(path, 300);
  while (match.world->tick() < Tick{100}) match.step();
  ReplayWriter writer{other_path, match.room};
  writer.restart(*match.world);
  match.play(50, writer);
  EXPECT_EQ(HashedReplay{path}.diff(HashedReplay{other_path}).compared, 51);
  EXPECT_FALSE(HashedReplay{other_path}.diff(HashedReplay{path}).divergence);

  match.corrupt();
  writer.restart(*match.world);
  const Divergence found = HashedReplay{path}.diff(HashedReplay{other_path}).divergence.value();
  EXPECT_EQ(found.tick, Tick{150});
  EXPECT_EQ(found.differences.at(0).field, "position.x");
}

TEST_F(Replays, CutAtAnyByteTheyPlayToTheLastWholeRecord) {
  match.record(path, 60);
  const std::string whole = read_file(path);
  const std::vector<FileRecord> records = records_in(path);
  for (std::size_t size = 0; size < whole.size(); ++size) {
    const auto whole_records = std::ranges::count_if(records, [&](const FileRecord& one) { return one.end <= size; });
    const Bytes cut = bytes_of(whole.substr(0, size));
    if (whole_records < 2) {
      ASSERT_EQ(error_of(cut).value().kind(), Kind::cut_off) << size;
      continue;
    }
    const HashedReplay replay{cut};
    const std::size_t end = records[static_cast<std::size_t>(whole_records) - 1].end;
    ASSERT_EQ(replay.last_tick(), Tick{whole_records - 2}) << size;
    ASSERT_EQ(replay.info().cut_at, end == size ? std::nullopt : std::optional<std::uint64_t>{end}) << size;
    // What a power cut can leave. The zeros may be the very bytes that were missing.
    const HashedReplay padded{bytes_of(whole.substr(0, size) + std::string(300, '\0'))};
    ASSERT_GE(padded.last_tick(), replay.last_tick()) << size;
  }
}

TEST_F(Replays, ASectorThatNeverReachedTheDiskIsACutNearTheEndAndDamageElsewhere) {
  WalkMatch crowd{40};
  crowd.record(path, 600);
  const std::string whole = read_file(path);
  const auto without_sector_at = [&](std::size_t offset) {
    return bytes_of(std::string{whole}.replace(offset / 512 * 512, 512, 512, '\0'));
  };
  ASSERT_GT(whole.size(), 8000U);

  HashedReplay torn{without_sector_at(whole.size() - 600)};
  EXPECT_TRUE(torn.info().cut_at);
  EXPECT_GT(torn.last_tick(), Tick{520});
  EXPECT_FALSE(torn.verify().divergence);
  EXPECT_EQ(error_of(without_sector_at(whole.size() / 2)).value().kind(), Kind::damaged);
}

TEST_F(Replays, AFileThatChangesWhileItPlaysIsAnError) {
  match.record(path, 10);
  const HashedReplay replay{path};
  std::filesystem::resize_file(path, 20);
  EXPECT_THAT([&] { return replay.verify(); }, ::testing::ThrowsMessage<ReplayError>(HasSubstr("shortened")));
}

TEST_F(Replays, AnyFlippedBitIsDamageAtItsRecord) {
  match.record(path, 60);
  const Bytes whole = bytes_of(read_file(path));
  const std::vector<FileRecord> records = records_in(path);
  for (std::size_t bit = 0; bit < records.back().offset * 8; ++bit) {
    const std::size_t place = bit / 8;
    Bytes damaged = whole;
    damaged[place] ^= std::byte{1} << (bit % 8);
    const ReplayError error = error_of(damaged).value();
    ASSERT_EQ(error.kind(), Kind::damaged) << place;
    ASSERT_THAT(error.what(), HasSubstr("damaged at offset " + std::to_string(error.offset())));
    const auto hit = std::ranges::find_if(records, [&](const FileRecord& one) { return place < one.end; });
    ASSERT_TRUE(place < preamble_size ? error.offset() <= place : error.offset() == hit->offset) << place;
  }
}

TEST_F(Replays, ARecordThatIsLostOrDoubledIsDamage) {
  match.record(path, 60);
  const std::string whole = read_file(path);
  const std::vector<FileRecord> records = records_in(path);
  for (std::size_t index = 0; index < 40; ++index) {
    const FileRecord& record = records[index];
    const std::string lost = whole.substr(0, record.offset) + whole.substr(record.end);
    const std::string doubled = whole.substr(0, record.end) + whole.substr(record.offset);
    EXPECT_EQ(error_of(bytes_of(lost)).value().kind(), Kind::damaged);
    EXPECT_EQ(error_of(bytes_of(doubled)).value().kind(), Kind::damaged);
  }
}

TEST_F(Replays, NonsenseUnderAGoodChecksumIsDamageToo) {
  match.record(path, 10);
  const Bytes whole = bytes_of(read_file(path));
  for (const RecordKind kind : {RecordKind::frame, RecordKind::room, RecordKind::restart, RecordKind::checkpoint}) {
    for (const Bytes& payload : {Bytes(1, std::byte{0xff}), Bytes(40, std::byte{0xff}), Bytes(40, std::byte{})}) {
      Bytes forged = whole;
      put_record(forged, 0, kind, payload);
      EXPECT_EQ(error_of(forged).value().offset(), whole.size());
    }
  }
}

TEST_F(Replays, TheErrorSaysWhatKindOfFileItIs) {
  const auto expect_error = [](const std::string& file, Kind kind, const std::string& text) {
    const ReplayError error = error_of(file).value();
    EXPECT_EQ(error.kind(), kind) << error.what();
    EXPECT_THAT(error.what(), AllOf(HasSubstr(file), HasSubstr(text)));
  };
  const auto recorded_as = [this](const std::function<void(RoomInfo&)>& change) {
    WalkMatch other;
    change(other.room);
    other.record(path, 1);
    return path;
  };
  expect_error(dir.file("missing"), Kind::unreadable, test_support::no_such_file);
  expect_error(dir.path(), Kind::unreadable, "directory");
  expect_error(dir.write("empty", ""), Kind::cut_off, "cut off");
  expect_error(dir.write("text", "Dear reader, this is a letter."), Kind::damaged, "no replay");
  expect_error(dir.write("newer", {"NCREPLAY\x02\x00\xfd\xff\x00\xff", 14}), Kind::newer_format, "newer version");
  expect_error(recorded_as([](RoomInfo& room) { room.assets_hash = 1; }), Kind::other_game, "other assets");
  expect_error(recorded_as([](RoomInfo& room) { ++room.game_version; }), Kind::other_game, "newer version");
  expect_error(recorded_as([](RoomInfo& room) { room.game = "chess"; }), Kind::other_game, R"(another game: "chess")");
  EXPECT_EQ(read_replay_info(path).game, "chess");
  std::filesystem::resize_file(path, max_replay_size + 1);
  expect_error(path, Kind::unreadable, "larger than");
}

TEST_F(Replays, AWriterThatCannotWriteSaysWhy) {
  const auto write_to = [this](const std::string& file) { return [this, file] { match.record(file, 1); }; };
  EXPECT_THAT(write_to(dir.file("no/such")),
              ::testing::ThrowsMessage<std::runtime_error>(HasSubstr(test_support::no_such_file)));
  const Limit full = full_disk(20);
  EXPECT_THAT(write_to(path), ::testing::ThrowsMessage<std::runtime_error>(
                                  HasSubstr(test_support::on_windows ? "space left" : "too large")));
}

TEST_F(Replays, ADesyncReportHoldsBothWorldsAndAReplayThatFails) {
  match.room.name = "../..//up\n";
  while (match.world->tick() < Tick{20}) match.step();
  const auto last_good = match.world->clone();
  std::vector<FrameData> frames;
  while (frames.size() < 10) frames.push_back(match.step());
  const auto theirs = match.world->clone();
  match.corrupt();
  const std::vector<Difference> differences = diff_worlds(*match.world, *theirs);

  const std::string reports = dir.file("reports");
  std::set<std::string> paths;
  for (const Simulation* known : std::array<const Simulation*, 2>{theirs.get(), nullptr}) {
    std::filesystem::path report =
        write_desync_report(reports, match.room, *last_good, frames, *match.world, known, differences);
    paths.insert(report.string());
    EXPECT_EQ(report.parent_path(), reports);
    EXPECT_THAT(read_file(report.string()),
                AllOf(HasSubstr(to_string(differences.at(0))), HasSubstr(describe_world(*match.world))));
    EXPECT_EQ(read_file(report.string()).ends_with(describe_world(*theirs)), known != nullptr);

    const Divergence found = HashedReplay{report.replace_extension("replay").string()}.verify().divergence.value();
    EXPECT_EQ(found.tick, Tick{30});
    EXPECT_EQ(found.differences.at(0).field, "position.x");
  }
  EXPECT_EQ(paths.size(), 2U);
}

TEST(GoldenMatch, EndsInTheSameWorldAsWhenItWasRecorded) {
  const std::string golden = test_support::source_file("tests/record/golden/walk");
  const ReplayFile file{golden + ".replay"};
  const auto world = first_world(walk_rules(), file.room());
  const Comparison result = play_against_records(walk_rules(), file, file.body_offset(), *world);
  EXPECT_FALSE(result.divergence) << "The rules or a format changed: see docs/guide/determinism.md.";
  EXPECT_GE(result.compared, 1000);
  EXPECT_EQ(world->tick(), Tick{10000});
  EXPECT_EQ(std::to_string(hash_world(*world)) + '\n', read_file(golden + ".hash"));
}

class WalkReplay : public Replays {
 protected:
  struct Result {
    int status = 0;
    std::string output;
    std::string errors;
  };

  static Result run(test_support::Arguments arguments) {
    arguments.insert(arguments.begin(), test_support::program("walk-replay"));
    test_support::Process process{arguments};
    const int status = process.wait();
    return {status, process.output(), process.errors()};
  }
};

TEST_F(WalkReplay, InfoKeepsARoomsNameAsText) {
  match.room.name = "default/\"Zoë\x1b\xff";
  match.record(path, 130);
  const Result json = run({"info", path, "--json"});
  EXPECT_EQ(json.status, 0);
  EXPECT_THAT(json.output, AllOf(HasSubstr(R"("ticks":130)"), HasSubstr(R"(default/\"Zoë\u001b)")));
  EXPECT_THAT(run({"info", path}).output,
              AllOf(HasSubstr("0:00:06 at 20 Hz"), HasSubstr("Zoë"), Not(HasSubstr("\x1b"))));
}

TEST_F(WalkReplay, AWrongSubcommandIsNamed) {
  const Result result = run({"play", path});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(test_support::lines_of(result.errors).back(), HasSubstr(R"("play")"));
}

TEST_F(WalkReplay, VerifyAndDiffExitWithOneAndNameTheTick) {
  match.record(path, 200);
  EXPECT_EQ(run({"verify", path}).status, 0);
  EXPECT_EQ(run({"diff", path, path}).status, 0);

  record_corrupted(other_path, 200);
  const Result verified = run({"verify", other_path});
  EXPECT_EQ(verified.status, 1);
  EXPECT_THAT(verified.output, HasSubstr("first bad tick: 100"));

  WalkMatch{3}.record(other_path, 200);
  const Result differed = run({"diff", path, other_path});
  EXPECT_EQ(differed.status, 1);
  EXPECT_THAT(differed.output, AllOf(HasSubstr("at tick 3,"), HasSubstr("last_player: 2 against 3")));

  match.step();
  match.record(other_path, 10);
  EXPECT_THAT(run({"diff", path, other_path}).errors, HasSubstr("share no tick"));
}

TEST_F(WalkReplay, VerifySaysThatARelaysJournalHasNothingToCompare) {
  match.room.relay = true;
  JournalStore store{dir.path(), {}};
  match.play(200, *store.create(match.room, {}, nullptr));
  store.flush();
  const Result result = run({"verify", replays_in(dir.path()).at(0)});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.output, HasSubstr("holds no hash"));
}

TEST_F(WalkReplay, VerifyNamesEachGapAndFailsAJournalThatHasOne) {
  const auto record_with_gap = [](WalkMatch& played, auto& recorder) {
    played.play(30, recorder);
    for (int tick = 0; tick < 9; ++tick) played.step();
    played.play(30, recorder);
  };
  JournalStore store{dir.path(), {}};
  record_with_gap(match, *store.create(match.room, {}, match.world.get()));
  store.flush();
  const Result journal = run({"verify", replays_in(dir.path()).at(0)});
  EXPECT_EQ(journal.status, 1);
  EXPECT_THAT(journal.output, HasSubstr("no frames from tick 30 to 40"));
  EXPECT_THAT(journal.errors, HasSubstr("has a gap from tick 30"));

  WalkMatch seen;
  ReplayWriter writer{path, seen.room};
  record_with_gap(seen, writer);
  const Result recording = run({"verify", path});
  EXPECT_EQ(recording.status, 0);
  EXPECT_THAT(recording.output, HasSubstr("no frames from tick 30 to 40"));
}

TEST_F(WalkReplay, AGigabyteIsReadInLittleMemory) {
#ifdef __has_feature
#if __has_feature(address_sanitizer)
  GTEST_SKIP() << "AddressSanitizer cannot start under a memory cap";
#endif
#endif
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer cannot start under a memory cap";
#endif
  if (test_support::on_windows) GTEST_SKIP() << "the memory cap is set by a POSIX shell";
  const auto run_capped = [this](const char* command) {
    test_support::Process process{
        {"sh", "-c", R"(ulimit -v 100000 && exec "$@")", "sh", test_support::program("walk-replay"), command, path}};
    const int status = process.wait();
    return Result{status, process.output(), process.errors()};
  };
  match.record(path, 100);
  const std::uintmax_t size = std::filesystem::file_size(path);
  std::ofstream{path, std::ios::app} << "junk";
  std::filesystem::resize_file(path, max_replay_size);
  const Result damaged = run_capped("info");
  EXPECT_EQ(damaged.status, 2);
  EXPECT_THAT(damaged.errors, HasSubstr("damaged at offset " + std::to_string(size)));

  std::filesystem::resize_file(path, size);
  std::filesystem::resize_file(path, 128 << 20);
  const Result played = run_capped("verify");
  EXPECT_EQ(played.status, 0);
  EXPECT_THAT(played.output, HasSubstr("ticks 0 to 100"));
}

TEST_F(WalkReplay, ACutIsAWarningAndDamageIsExitTwo) {
  match.record(path, 200);
  std::string content = read_file(path);
  const std::string cut = dir.write("cut.replay", content.substr(0, content.size() - 1));
  const std::size_t offset = records_in(path).at(50).offset;
  content[offset] = '\x7f';
  const std::string damaged = dir.write("damaged.replay", content);

  for (test_support::Arguments command : {test_support::Arguments{"info"}, {"verify"}, {"diff", path}}) {
    command.push_back(cut);
    const Result read = run(command);
    EXPECT_EQ(read.status, 0);
    EXPECT_THAT(read.errors, HasSubstr("cut off"));

    command.back() = damaged;
    const Result refused = run(command);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.errors, HasSubstr("damaged at offset " + std::to_string(offset)));
  }
  EXPECT_EQ(run({"verify", dir.file("missing")}).status, 2);
  EXPECT_EQ(run({}).status, 2);
}

}  // namespace
}  // namespace record_test
