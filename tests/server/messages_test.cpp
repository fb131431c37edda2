// Reliable messages from the server.
#include <filesystem>

#include "depot.hpp"
#include "support/data_dir.hpp"
#include "support/files.hpp"

template netcore::CompiledRules netcore::make_rules(server_test::Depot);

namespace server_test {
namespace {

using ::testing::ElementsAre;

class Messages : public ::testing::TestWithParam<Mode> {
 protected:
  void start(int players, ServerOptions server = {}) {
    match.emplace(MatchOptions{.players = players,
                               .mode = GetParam(),
                               .link = LinkConditions::even(120ms, 0.05, 10ms),
                               .lobby = {.rooms = {.modes = Mode::both}},
                               .server = std::move(server)});
    ASSERT_TRUE(match->settle());
  }

  // One to all on each tick, in turn from the rules and from the program. Client 0 reads as it goes.
  void send_for(Duration duration) {
    for (; duration > 0s; duration -= 50ms) {
      sent.push_back(std::to_string(sent.size()));
      sent.size() % 2 == 0 ? match->room().submit({sent.back()}) : match->room().emit_reliable(sent.back());
      const Tick tick = match->world().tick();
      ASSERT_TRUE(match->run_until([&] { return match->world().tick() > tick; }));
      if (match->is_running(0)) match->events(0);
    }
  }

  void expect_all_read(std::size_t client) {
    EXPECT_TRUE(match->settle(20s));
    match->run(2s);
    EXPECT_EQ(letters_of(*match, client), sent);
  }

  test_support::TempDir dir;
  std::optional<Match<Depot>> match;
  std::vector<std::string> sent;
};

INSTANTIATE_TEST_SUITE_P(Feeds, Messages, ::testing::Values(Mode::frame, Mode::state),
                         [](const auto& test) { return std::string{name_of(test.param)}; });

TEST_P(Messages, ReachOnePlayerATeamOrAll) {
  start(0);
  for (int players = 0; players < 3; ++players) {
    match->add_client();
    ASSERT_TRUE(match->settle());
  }
  const std::size_t spectator = match->add_spectator(GetParam());
  ASSERT_TRUE(match->settle());
  match->client(0).send({.text = "to 2", .player = 2});  // which its sender predicts, and must not hear
  match->run(1s);
  match->room().submit({.text = "to the odd", .team = 1});
  match->run(100ms);
  match->room().emit_reliable("to the even", {.team = 2});
  match->room().emit_reliable("to 3", {.owner = PlayerId{3}});
  match->room().emit_reliable("to all");
  match->run(1s);

  EXPECT_THAT(letters_of(*match, 0), ElementsAre("to the odd", "to all"));
  EXPECT_THAT(letters_of(*match, 1), ElementsAre("to 2", "to the even", "to all"));
  EXPECT_THAT(letters_of(*match, 2), ElementsAre("to the odd", "to 3", "to all"));
  EXPECT_THAT(letters_of(*match, spectator), ElementsAre("to all"));
}

TEST_P(Messages, ComeOnceAndInOrderAcrossOutages) {
  start(1);
  for (const Duration outage : {1000ms, 5500ms, 12000ms}) {
    send_for(1s);
    match->cut_link(0, outage);
    send_for(outage + 1s);
  }
  expect_all_read(0);
  EXPECT_GT(match->notices<notice::Joined>(0).size(), 2U);
}

TEST_P(Messages, AreNotRepeatedWhenOnlyTheReceiptsAreLost) {
  start(1);
  match->set_link(0, {.up = {.loss = 1}});
  send_for(1s);
  EXPECT_FALSE(match->events(0).empty());
  match->client(0).rejoin();
  match->set_link(0, {});
  send_for(1s);
  expect_all_read(0);
}

TEST_P(Messages, ThatWereNotPolledWaitForTheGamesNextProcess) {
  start(1);
  send_for(1s);
  expect_all_read(0);
  match->run(1s);
  sent.emplace_back("arrived, and never polled");
  match->room().emit_reliable(sent.back());
  match->run(1s);
  match->crash(0);
  send_for(1s);
  match->restart(0);
  expect_all_read(0);
}

TEST_P(Messages, SurviveRestartsOfTheServerAndNewJournalFiles) {
  start(2, {.data_dir = dir.path(), .limits = {.journal_size = 2000}});
  match->cut_link(1, 1h);
  for (int crashes = 0; crashes < 2; ++crashes) {
    send_for(5s);
    match->crash_server();
    match->restart_server();
  }
  match->cut_link(1, 0s);
  expect_all_read(0);
  expect_all_read(1);
  match->crash_server();
  EXPECT_GT(test_support::replays_in(dir.path()).size(), 1U);
}

TEST_P(Messages, GoOnAfterAJournalLostItsEnd) {
  start(1, {.data_dir = dir.path()});
  send_for(1s);
  const std::string journal = test_support::replays_in(dir.path(), [&] { match->run(2ms); }).at(0);
  const std::uintmax_t synced = std::filesystem::file_size(journal);
  send_for(1s);
  expect_all_read(0);
  match->crash_server();
  std::filesystem::resize_file(journal, synced);
  match->restart_server();
  send_for(1s);
  expect_all_read(0);
}

TEST_P(Messages, FireOnceOnAClientWithTwoSeats) {
  start(0);
  ClientOptions couch = match->client_options();
  couch.join->names = {"left", "right"};
  match->add_client(couch);
  ASSERT_TRUE(match->settle());
  match->cut_link(0, 6s);
  for (const std::uint32_t player : {2U, 0U, 1U}) {
    sent.push_back("to " + std::to_string(player));
    match->room().submit({.text = sent.back(), .player = player});
  }
  match->run(7s);
  expect_all_read(0);
}

TEST_P(Messages, AClientThatNeverReadsMeetsTheLimitAndIsTold) {
  start(3);
  const std::size_t spectator = match->add_spectator(GetParam());
  ASSERT_TRUE(match->settle());
  match->set_link(0, {});
  match->cut_link(2, 1h);
  for (sent.assign(max_unread_messages, "x"); const std::string& letter : sent) match->room().emit_reliable(letter);
  for (int seconds = 0; seconds < 6; ++seconds) {
    match->run(1s);
    match->events(0);
  }
  EXPECT_EQ(match->world().players().size(), 3U);

  send_for(50ms);
  match->cut_link(2, 0s);
  match->run(2s);
  EXPECT_EQ(letters_of(*match, 0), sent);
  ASSERT_TRUE(match->run_until([&] { return match->client(2).why_out().has_value(); }));
  for (const std::size_t slow : {std::size_t{1}, std::size_t{2}, spectator}) {
    expect_out(match->client(slow), Reason::over_limit, "more than 4096 of the server's messages unread");
  }
  EXPECT_EQ(match->world().players().size(), 1U);
  match->client(1).rejoin();
  EXPECT_TRUE(match->run_until([&] { return match->client(1).status() == Status::playing; }));
}

TEST_P(Messages, HaveALimitInBytesToo) {
  start(1);
  EXPECT_THROW(match->room().emit_reliable(std::string(max_reliable_event_size, 'x')), std::length_error);
  for (int letters = 0; letters < 132; ++letters) match->room().emit_reliable(std::string(8000, 'x'));
  match->run(2s);
  expect_out(match->client(0), Reason::over_limit, "1048576 bytes");
}

TEST(RelayedMessages, AreConfirmedEvents) {
  Match<Depot> match{{.relay = true}};
  ASSERT_TRUE(match.settle());
  match.client(0).send({"hello"});
  match.run(1s);
  EXPECT_THAT(letters_of(match, 0), ElementsAre("hello"));
  EXPECT_THAT(letters_of(match, 1), ElementsAre("hello"));
}

}  // namespace
}  // namespace server_test
