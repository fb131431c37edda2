// Finds what would desync a game, in one call and with no network:
//
//   const auto press_keys = [](netcore::Dice& dice, Game::Input& input) { input.move = dice.between(-1, 1); };
//   const auto report = netcore::testing::sync_test(Game{}, {.input = press_keys});
//   EXPECT_TRUE(report.passed()) << report;
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "netcore/desync.hpp"
#include "netcore/rules.hpp"

namespace netcore::testing {

/// The match that is played. Players join a tick apart. Late in it the last one drops, leaves and is replaced.
struct SyncMatch {
  int players = 4;
  int ticks = 1000;
  int tick_rate = 20;
  int rollback = 4;  ///< How many ticks are taken back and played again, on every tick.
  std::uint64_t seed = 1;
};

template <class Game>
struct SyncTestOptions {
  /// Called for each player on each tick, to change what they hold. Required.
  std::function<void(Dice&, InputOf<Game>&)> input;
  /// Called for each player on each tick. What `allows` refuses is not applied, as on a server.
  std::function<std::optional<CommandOf<Game>>(Dice&, const WorldOf<Game>&, PlayerId)> command;
  SettingsOf<Game> settings{};
  ProfileOf<Game> profile{};  ///< Every player's.
  SyncMatch match;
};

struct SyncFinding {
  enum class Kind : std::uint8_t {
    not_repeatable,    ///< One world and one frame gave two results: a static, a clock, or an order by address.
    not_saved,         ///< A world that was saved and loaded played differently: `serialize` leaves a field out.
    not_rolled_back,   ///< Ticks that were taken back left a trace outside the world.
    partial_world,     ///< A player's own entity depends on one that they cannot see.
    guessable_secret,  ///< A secret depends on dice that were rolled in `step`, which every client can foresee.
  };

  Kind kind = Kind::not_repeatable;
  Tick tick;
  std::vector<Difference> differences;  ///< "Ours" is the match as it was first played.
};

struct SyncReport {
  std::uint64_t seed = 0;
  int ticks = 0;  ///< Fewer than were asked for after a failure, or if the rules finished the match.
  std::optional<SyncFinding> failure;
  /// How often a state client would have predicted its own entity wrongly, for lack of what is out of its sight.
  /// That costs a correction and is no desync, so it is only a warning.
  int partial_world_warnings = 0;
  std::optional<SyncFinding> first_warning;
  /// The first secret that a player could work out. It is no desync, so `passed` does not count it.
  std::optional<SyncFinding> guessable_secret;
  std::string hooks;  ///< Those that the game has and lacks. One with a misspelt name is among the latter.

  [[nodiscard]] bool passed() const { return !failure; }
};

/// The tick, the likely cause and the fields, on several lines.
std::string to_string(const SyncReport& report);
std::ostream& operator<<(std::ostream& out, const SyncReport& report);

}  // namespace netcore::testing

namespace netcore::detail {

struct SyncScript {
  Bytes settings;
  Bytes profile;
  std::function<Packed(Dice&, PlayerId)> input;
  std::function<std::optional<Bytes>(Dice&, const Simulation&, PlayerId)> command;
};

testing::SyncReport run_sync_test(const Rules& rules, const SyncScript& script, const testing::SyncMatch& match);

}  // namespace netcore::detail

namespace netcore::testing {

/// Plays a match from seeded inputs, and each tick of it again in several ways that must all give the same world and
/// events. It stops at the first that does not. Throws std::invalid_argument for options that cannot work, and passes
/// on what the rules throw.
template <class Game>
SyncReport sync_test(Game game, const SyncTestOptions<Game>& options) {
  if (!options.input) throw std::invalid_argument{"the sync test needs a function that makes inputs"};
  std::map<PlayerId, InputOf<Game>> held;
  const auto input = [&](Dice& dice, PlayerId player) {
    options.input(dice, held[player]);
    return detail::pack_bits(detail::saver(held[player]));
  };
  const auto command = [&](Dice& dice, const detail::Simulation& simulation, PlayerId player) -> std::optional<Bytes> {
    if (!options.command) return std::nullopt;
    const auto made = options.command(dice, *detail::world_in<GameOf<Game>>(&simulation), player);
    return made ? std::optional{to_bytes(*made)} : std::nullopt;
  };
  return detail::run_sync_test(*make_rules(std::move(game)),
                               {to_bytes(options.settings), to_bytes(options.profile), input, command}, options.match);
}

}  // namespace netcore::testing
