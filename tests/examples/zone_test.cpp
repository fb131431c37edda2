#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <limits>

#include "netcore/testing/soak.hpp"
#include "netcore/testing/sync_test.hpp"
#include "support/programs.hpp"
#include "zone/keeper.hpp"

namespace zone {
namespace {

using namespace std::chrono_literals;
using netcore::Reason;
using test_support::Process;
using test_support::program;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct NextRules : ServerRules {
  static constexpr netcore::GameId id{"zone", ServerRules::id.version + 1};
};

struct OtherGame {
  static constexpr netcore::GameId id{"other", 1};
  void step(netcore::World<OtherGame>& /*world*/, const netcore::Frame<OtherGame>& /*frame*/) const {}
};

// A server with a keeper. Its journals have a folder of their own, so that a test can lose them.
class ZoneTest : public testing::Test {
 protected:
  std::size_t arrive(const std::string& ticket) {
    netcore::ClientOptions options = match.client_options();
    options.join->ticket = ticket;
    const std::size_t index = match.add_client(options);
    match.run(2s);
    return index;
  }

  [[nodiscard]] Character character(std::size_t index) const {
    const Character* found = character_of(*match.client(index).confirmed(), match.client(index).player());
    return found ? *found : Character{};
  }

  // Red earns some gold, and walks off to where no chest falls.
  Character make_a_name() {
    const std::size_t red = arrive("red-ticket");
    match.room().submit({.gold = 100});
    match.run(1s);
    match.client(red).set_input({0.6F, -0.8F});
    match.run(5s);
    match.client(red).set_input({});
    match.run(1s);
    EXPECT_GE(character(red).gold, 100U);
    EXPECT_GT(character(red).x, 15);
    return character(red);
  }

  void SetUp() override {
    match.serve([this](netcore::Server& /*server*/) { keeper->update(match.now()); });
  }

  test_support::TempDir folder;
  std::optional<Keeper> keeper;
  netcore::testing::Match<ServerRules> match{
      {.players = 0,
       .mode = netcore::Mode::state,
       .link = netcore::LinkConditions::even(60ms, 0.02),
       .lobby = lobby(),
       .server = {.data_dir = folder.file("journals"), .limits = {.journal_size = 2 << 10}},
       .server_pace = 10ms,
       .on_start = [this](netcore::Server& server) { keeper.emplace(server, folder.path()); }}};
};

TEST_F(ZoneTest, AReturningAccountGetsItsSeatWithNoToken) {
  const Character red = make_a_name();
  const netcore::PlayerId seat = match.client(0).player();

  match.crash(0);
  match.run(10s);
  const std::size_t back = arrive("red-ticket");

  EXPECT_EQ(match.client(back).player(), seat);
  EXPECT_EQ(character(back), red);
}

TEST_F(ZoneTest, ACharacterOutlastsItsSeatAndTheRoomItsPlayers) {
  const Character red = make_a_name();

  match.crash(0);
  match.run(1min);
  EXPECT_TRUE(match.world().players().empty());

  EXPECT_EQ(character(arrive("red-ticket")), red);
}

TEST_F(ZoneTest, ALeaverIsSavedAsTheyLastWere) {
  const Character red = make_a_name();
  ASSERT_LT(match.elapsed(), 9500ms) << "before the first regular save";

  match.client(0).leave();
  match.run(300ms);

  EXPECT_EQ(character(arrive("red-ticket")), red);
}

TEST_F(ZoneTest, ACharacterSurvivesACrashOfTheServerAfterItsJournalHasRotated) {
  const Character red = make_a_name();
  match.run(1min);
  const auto is_journal = [](const auto& entry) { return entry.path().extension() == ".replay"; };
  EXPECT_GT(std::ranges::count_if(std::filesystem::recursive_directory_iterator{folder.file("journals")}, is_journal),
            1);
  const netcore::PlayerId seat = match.client(0).player();

  match.restart_server();
  match.run(3s);

  ASSERT_TRUE(match.settle());
  EXPECT_EQ(match.client(0).player(), seat);
  EXPECT_EQ(character(0), red);
}

TEST_F(ZoneTest, WithNoJournalTheRoomOpensFromTheSavedWorld) {
  const Character red = make_a_name();
  keeper->save();
  const netcore::Tick tick = match.world().tick();
  const std::size_t things = match.world().entities().size();

  match.crash(0);
  match.crash_server();
  std::filesystem::remove_all(folder.file("journals"));
  match.restart_server();

  EXPECT_EQ(match.world().tick(), tick);
  EXPECT_EQ(match.world().entities().size(), things);
  EXPECT_EQ(character(arrive("red-ticket")), red);
  EXPECT_EQ(match.world().players().size(), 1U);
}

TEST_F(ZoneTest, OlderRulesThatComeBackDoNotBringOldCharactersWithThem) {
  make_a_name();
  keeper->save();
  match.crash(0);
  match.crash_server();
  {
    netcore::Server server{{}, netcore::MemoryNetwork{}.listen({1, netcore::default_port})};
    server.host(NextRules{}, {}, lobby());
    const Keeper next{server, folder.path(), {}, NextRules{}};
  }
  match.restart_server();

  EXPECT_EQ(match.world().tick(), netcore::Tick{});
  EXPECT_GE(character(arrive("red-ticket")).gold, 100U);
}

TEST(Zone, AKeeperLeavesTheRoomOfAnotherLobbyAlone) {
  const test_support::TempDir folder;
  netcore::Server older{{}, netcore::MemoryNetwork{}.listen({1, netcore::default_port})};
  older.host(ServerRules{}, {}, lobby());
  const Keeper before{older, folder.path()};

  netcore::Server server{{}, netcore::MemoryNetwork{}.listen({1, netcore::default_port})};
  server.host(OtherGame{}, {}, {.name = "first"});
  server.open_room<OtherGame>("main");
  server.host(NextRules{}, {}, lobby());
  const Keeper next{server, folder.path(), {}, NextRules{}};
  server.update({});

  EXPECT_TRUE(server.room<OtherGame>("main"));
  EXPECT_TRUE(server.room<NextRules>("main"));
}

TEST_F(ZoneTest, ACharacterSurvivesAChangeOfRulesVersion) {
  const Character red = make_a_name();
  keeper->save();
  const netcore::Bytes old_world = match.room().save();
  match.crash_server();

  netcore::MemoryNetwork network;
  netcore::Server server{{.encrypt = false, .data_dir = folder.file("journals")},
                         network.listen({1, netcore::default_port})};
  server.host(NextRules{}, {}, lobby());
  Keeper next{server, folder.path(), {}, NextRules{}};
  const netcore::ClientOptions options{.address = to_string(server.address()),
                                       .mode = netcore::Mode::state,
                                       .join = netcore::JoinOptions{.ticket = "red-ticket"},
                                       .encrypt = false};
  Client outdated{options, {}, network.open()};
  netcore::Client<NextRules> updated{options, {}, network.open()};
  for (netcore::Time now = match.now(); now < match.now() + 2s; now += 10ms) {
    server.update(now);
    next.update(now);
    outdated.update(now);
    updated.update(now);
  }

  EXPECT_EQ(outdated.why_out().value().reason, Reason::version_mismatch);
  ASSERT_EQ(updated.status(), netcore::Status::playing);
  EXPECT_EQ(*character_of(server.room<NextRules>("main")->world(), updated.player()), red);
  EXPECT_THAT([&] { server.open_room<NextRules>("old", {.saved = old_world}); },
              ThrowsMessage<netcore::DecodeError>(HasSubstr("saved by \"zone\" version 1")));
}

TEST_F(ZoneTest, ASavedWorldThatIsDamagedAnywhereIsRefused) {
  make_a_name();
  const netcore::Bytes saved = match.room().save();

  for (std::size_t offset = 0; offset + 1 < saved.size(); ++offset) {
    netcore::Bytes damaged = saved;
    damaged[offset] ^= std::byte{4};
    EXPECT_THROW(match.server().open_room<Zone>("copy", {.saved = damaged}), netcore::DecodeError) << offset;
    damaged.resize(offset);
    EXPECT_THROW(match.server().open_room<Zone>("copy", {.saved = damaged}), netcore::DecodeError);
  }
  const netcore::Bytes all_but_one{saved.begin(), saved.end() - 1};
  EXPECT_THROW(match.server().open_room<Zone>("copy", {.saved = all_but_one}), netcore::DecodeError);
  EXPECT_TRUE(match.server().open_room<Zone>("copy", {.saved = saved}).is_open());
}

TEST_F(ZoneTest, OneTicketBuysOneSeat) {
  netcore::ClientOptions options = match.client_options();
  options.join = {.names = {"one", "two"}, .ticket = "red-ticket"};
  const std::size_t couch = match.add_client(options);
  match.run(2s);
  EXPECT_EQ(match.client(couch).why_out().value().text, "a ticket is for one seat");
}

TEST_F(ZoneTest, TwoMachinesWithOneTicketGetOneCharacter) {
  netcore::ClientOptions options = match.client_options();
  options.join->ticket = "red-ticket";
  match.add_client(options, netcore::LinkConditions{});
  match.add_client(options, netcore::LinkConditions{});
  match.run(3s);

  EXPECT_EQ(match.world().players().size(), 1U);
  EXPECT_NE(match.client(0).why_out().has_value(), match.client(1).why_out().has_value());
}

TEST_F(ZoneTest, NoClientCanForgeAChestOrRunFaster) {
  const Character red = make_a_name();

  match.client(0).send({red.x, red.y, 1000});
  for (const float speed : {2.0F, std::numeric_limits<float>::quiet_NaN()}) {
    match.client(0).set_input({speed, 0});
    match.run(1s);
  }

  EXPECT_FALSE(match.notices<netcore::notice::CommandDone>(0).at(0).applied);
  EXPECT_EQ(character(0), red);
}

TEST_F(ZoneTest, ABadTicketIsRefusedWithItsReason) {
  EXPECT_EQ(match.client(arrive("../red")).why_out().value().text, "this ticket belongs to no account");
}

TEST_F(ZoneTest, ALookUpThatNeverAnswersEndsInARefusal) {
  keeper.emplace(match.server(), folder.path(), Accounts{.delay = netcore::Duration::max()});

  const std::size_t red = arrive("red-ticket");
  EXPECT_EQ(match.client(red).status(), netcore::Status::joining);
  match.run(5s);

  EXPECT_THAT(match.client(red).why_out().value().text, HasSubstr("could not check the ticket in time"));
}

TEST_F(ZoneTest, ADamagedCharacterIsRefusedAndLeftAsItIs) {
  const std::string file = folder.write("characters/red", "rubbish");

  EXPECT_THAT(match.client(arrive("red-ticket")).why_out().value().text, HasSubstr("saved character is damaged"));
  EXPECT_EQ(test_support::read_file(file), "rubbish");
}

void wander(netcore::Dice& dice, Zone::Input& input) {
  const auto part = [&dice] { return static_cast<float>(dice.between(-70, 70)) / 100; };
  if (dice.one_in(10)) input = {part(), part()};
}

std::optional<Chest> forge(netcore::Dice& dice, const World& /*world*/, netcore::PlayerId /*player*/) {
  return dice.one_in(40) ? std::optional{Chest{.gold = 1}} : std::nullopt;
}

TEST(Zone, PassesTheSyncTest) {
  const auto report = netcore::testing::sync_test(ServerRules{}, {.input = wander, .profile = {"red"}});
  EXPECT_TRUE(report.passed()) << report;
}

TEST(Zone, PassesTheSoak) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const test_support::TempDir folder;
    int guests = 0;
    const Accounts anyone{[&guests](const std::string& /*ticket*/) { return "guest-" + std::to_string(++guests); }};
    std::optional<Keeper> keeper;
    const netcore::testing::SoakMatch match{
        .length = 40s,
        .tick_rates = {tick_rate},
        .lobby = lobby(),
        .data_dir = folder.path(),
        .on_start = [&](netcore::Server& server) { keeper.emplace(server, folder.path(), anyone); },
        .program =
            [&](netcore::Server& server) { keeper->update(netcore::Time{1s * server.stats().ticks / tick_rate}); }};

    const auto report =
        netcore::testing::soak(ServerRules{}, {.input = wander, .command = forge, .match = match}, seed);
    EXPECT_TRUE(report.passed()) << report;
    EXPECT_GT(report.commands, 0U);
  }
}

TEST(Zone, PassesItsCheck) {
  Process check{{program("example-zone"), "--check"}};
  EXPECT_EQ(check.wait(), 0) << check.output() << check.errors();
}

TEST(Zone, ItsClientHasNoneOfTheServersRules) {
  EXPECT_NE(test_support::read_file(program("example-zone")).find("ServerRules"), std::string::npos);
  EXPECT_EQ(test_support::read_file(program("example-zone-client")).find("ServerRules"), std::string::npos);
}

TEST(Zone, ItsProgramsKeepGoldAcrossAStop) {
  const test_support::TempDir folder;
  const auto visit = [&folder](std::string_view until) {
    Process server{{program("example-zone"), "--bind", "127.0.0.1", "--port", "0", "--data-dir", folder.path()}};
    const std::string listening = server.wait_for_output("listening on");
    Process client{{program("example-zone-client"), "--connect", listening.substr(listening.rfind(' ') + 1)}};
    std::string line = client.wait_for_output(until);
    EXPECT_EQ(client.stop(), 0) << client.errors();
    EXPECT_EQ(server.stop(), 0) << server.errors();
    return line;
  };

  visit("found");
  EXPECT_NE(visit("red has"), "red has 0 gold");
}

}  // namespace
}  // namespace zone
