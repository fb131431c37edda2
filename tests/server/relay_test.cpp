// A relay room has no world, and must still last as long as its players do.
#include "rooms.hpp"
#include "support/files.hpp"
#include "wire/messages.hpp"

namespace server_test {
namespace {

constexpr std::size_t small_log = 16 << 10;

// A world of several pieces, which a late player cannot work out from recent inputs.
struct Ledger {
  static constexpr GameId id{"ledger", 1};
  using Input = std::int64_t;
  using Shared = std::array<std::int64_t, 128>;

  static void step(World<Ledger>& world, const Frame<Ledger>& frame) {
    for (const Player& player : world.players())
      world.shared.at(static_cast<std::size_t>(world.tick().value) % 128) ^= frame.input(player.id);
  }
};

class LongRelay : public ::testing::Test {
 protected:
  void start(int players, std::string data_dir = {}) {
    const Limits limits{.message_size = 400, .log_memory = small_log, .journal_size = small_log};
    match.emplace(MatchOptions{.players = players,
                               .link = LinkConditions::even(80ms, 0.02),
                               .server = {.data_dir = std::move(data_dir), .limits = limits},
                               .relay = true,
                               .picture = 25ms,
                               .server_pace = 10ms});
    match->drive([this](std::size_t /*index*/, Client<Ledger>& client) {
      client.set_input(static_cast<std::int64_t>(dice.next()));
    });
    ASSERT_TRUE(match->settle());
  }

  Dice dice{1};
  std::optional<Match<Ledger>> match;
};

TEST_F(LongRelay, TakesBackItsPlayersAndNewOnesPastItsLogsLimit) {
  start(3);
  match->run(3min);
  EXPECT_LE(match->server().stats().log_bytes, small_log + 4096);

  const PlayerId seat = match->client(1).player();
  match->restart(1, Base::history);
  match->add_client();
  match->add_spectator(Mode::frame);
  EXPECT_TRUE(match->settle()) << match->all_agree();
  EXPECT_EQ(match->client(1).player(), seat);
  EXPECT_EQ(match->server().stats().desyncs, 0U);
}

TEST_F(LongRelay, ResumesAfterARestartPastItsLogsAndItsJournalsLimit) {
  const test_support::TempDir data;
  start(2, data.path());
  match->run(2min);
  for (int restart = 0; restart < 2; ++restart) {
    const Tick before = match->client(0).confirmed()->tick();
    match->restart_server();
    EXPECT_LT(match->server().stats().log_bytes, 2 * small_log);
    match->run(5s);
    EXPECT_TRUE(match->settle()) << match->all_agree();
    EXPECT_GT(match->client(0).confirmed()->tick(), before);
    EXPECT_EQ(match->server().any_room("main")->listing().players, 2);
  }
}

TEST_F(LongRelay, TakesNoKeyframeFromAMinorityWhoseWorldIsWrong) {
  start(3);
  // It hears no verdict, so its world stays wrong.
  match->intercept(2, [](Channel channel, Bytes& message) {
    if (channel != Channel::control) return;
    if (std::holds_alternative<detail::msg::HashesDiffer>(detail::decode_server_message(message))) message.clear();
  });
  match->corrupt(2);
  match->run(2min);
  ASSERT_TRUE(match->is_corrupted(2));
  match->crash(2);
  match->add_client();
  EXPECT_TRUE(match->settle()) << match->all_agree();
}

TEST_F(LongRelay, TellsAndRepairsASpectatorWhoseWorldWentWrongHoweverLateItsHashesCome) {
  start(1);
  for (const Duration round_trip : {200ms, 900ms}) {
    const std::size_t spectator = match->add_spectator(Mode::frame);
    match->set_link(spectator, LinkConditions::even(round_trip));
    ASSERT_TRUE(match->settle());
    match->corrupt(spectator);
    match->run(8s);
    EXPECT_FALSE(match->notices<notice::Desync>(spectator).empty());
    EXPECT_FALSE(match->is_corrupted(spectator));
  }
  EXPECT_TRUE(match->notices<notice::Desync>(0).empty()) << "a spectator has no vote";
}

}  // namespace
}  // namespace server_test
