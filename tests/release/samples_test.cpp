// Files as a release wrote them. Each must open in every later one, so a sample is never replaced.
#include <gmock/gmock.h>

#include <filesystem>

#include <netcore/replay.hpp>

#include "mine.hpp"
#include "support/programs.hpp"

namespace release {
namespace {

using namespace test_support;
using ::testing::HasSubstr;

// A copy, as programs write to their folders.
class Samples : public ::testing::Test {
 protected:
  Samples() {
    std::filesystem::copy(source_file("tests/release/samples/1.0"), folder.path(),
                          std::filesystem::copy_options::recursive);
  }

  TempDir folder;
};

TEST_F(Samples, AServerResumesFromItsConfigMapKeyAndJournalsAndBotsFromTheirSeats) {
  RunningServer server{{"--config", folder.file("server.toml")}};
  EXPECT_THAT(server.wait_for_error("started"),
              HasSubstr("69522aaa463c4b9bc30a3c1b1a6440d51888c824d8899247e66c3e13d539875d"));
  const Process bots{{program("walk-bots"), "--connect", server.address(), "--count", "2", "--password", "gate",
                      "--seat", folder.file("bots.seats")}};
  for (const char* event :
       {R"("room_resumed","room":"caves/main")", R"("room_resumed","room":"relay/main")",
        R"("player_returned","room":"caves/main","player":1)", R"("player_returned","room":"caves/main","player":2)"}) {
    server.wait_for_error(event);
  }
}

TEST_F(Samples, ReplaysOfWalkPlayAsTheyDid) {
  for (const char* name : {"client.replay", "four-rounds.replay", "data/000001-caves-main.replay"}) {
    Process verify{{program("walk-replay"), "verify", folder.file(name)}};
    EXPECT_EQ(verify.wait(), 0) << verify.errors();
    EXPECT_EQ(verify.errors(), "");
  }
  EXPECT_EQ(read_replay_info(folder.file("client.replay")).frames, 240);
}

TEST_F(Samples, AClosedJournalWithACheckpointAndALongFramePlays) {
  Replay<Mine> replay{folder.file("closed-journal.replay")};
  EXPECT_EQ(replay.info().keyframes, 2);
  EXPECT_FALSE(replay.verify().divergence);
  replay.seek(replay.last_tick());
  EXPECT_EQ(replay.world().shared.news, "server: " + std::string(300, 'x'));
}

TEST_F(Samples, ARoomThatWasLockedDuringPlayResumesLocked) {
  Match<Mine> match{{.players = 0, .server = {.data_dir = folder.file("locked")}}};
  EXPECT_EQ(std::tuple(match.world().tick(), match.room().options().size), std::tuple(Tick{20}, 3));
  EXPECT_TRUE(match.room().listing().locked);

  ClientOptions options = match.client_options();
  options.join->room_password = "lock";
  const std::size_t guest = match.add_client(options);
  match.run(std::chrono::seconds{1});
  EXPECT_EQ(match.client(guest).status(), Status::playing);
}

TEST_F(Samples, ALockThatCannotBeProvedNeedsAnInviteOnce) {
  Match<Mine> match{{.players = 0, .server = {.data_dir = folder.file("locked")}, .encrypt = true}};
  const auto gets_in = [&](std::optional<PublicKey> key) {
    const std::size_t guest = match.add_client({{.join = JoinOptions{.room_password = "lock"}, .server_key = key}});
    match.run(1s);
    return match.client(guest).status() == Status::playing;
  };
  EXPECT_FALSE(gets_in(std::nullopt));
  EXPECT_TRUE(gets_in(match.server().public_key()));
  EXPECT_TRUE(gets_in(std::nullopt));
}

TEST_F(Samples, TheReplayOfADesyncNamesItsField) {
  const Divergence divergence = Replay<Mine>{folder.file("desync.replay")}.verify().divergence.value();
  EXPECT_EQ(divergence.differences.at(0).field, "x");
  EXPECT_GE(divergence.fields_at, divergence.tick);
}

TEST_F(Samples, ASavedWorldOpensARoom) {
  const std::string saved = read_file(folder.file("mine.world"));
  const ByteView bytes = std::as_bytes(std::span{saved});
  Match<Mine> match{{.players = 0}};
  match.server().open_room<Mine>("main", {.saved = Bytes{bytes.begin(), bytes.end()}});

  const World<Mine>& world = match.world();
  EXPECT_EQ(std::tuple(world.shared.news, world.players().size()), std::tuple("server: pile", 2U));
  EXPECT_EQ(std::tuple(world.find({PlayerId{}, 1})->ore, world.settings()), std::tuple(5, sight));
}

TEST_F(Samples, AZoneKeepsItsCharacters) {
  Process zone{{program("example-zone"), "--bind", "127.0.0.1", "--port", "0", "--data-dir", folder.file("zone")}};
  const std::string line = zone.wait_for_output("listening on ");
  Process visitor{{program("example-zone-client"), "--connect", line.substr(line.rfind(' ') + 1)}};
  EXPECT_THAT(visitor.wait_for_output("gold"), HasSubstr(" 50 "));
}

}  // namespace
}  // namespace release
