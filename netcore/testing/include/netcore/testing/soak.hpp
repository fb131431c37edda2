// One seed drives a whole match through every kind of trouble. Then the network heals, and all must agree:
//
//   const auto press_keys = [](netcore::Dice& dice, Game::Input& input) { input.move = dice.between(-1, 1); };
//   const auto report = netcore::testing::soak(Game{}, {.input = press_keys}, seed);
//   EXPECT_TRUE(report.passed()) << report;
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "netcore/testing/match.hpp"

namespace netcore::testing {

struct SoakMatch {
  int clients = 8;                              ///< At most. Some are spectators, and some hold two seats.
  Duration length = std::chrono::minutes{1};    ///< Of the trouble. The healing comes on top.
  std::vector<int> tick_rates{10, 20, 30, 60};  ///< The seed picks one.
  /// The seed sets its tick rate and how soon its seats expire. Both feeds are tried, unless it names one.
  LobbyOptions lobby;
  bool relay = false;
  /// If given, the server also crashes, and resumes from its journal. The folder must not hold another run's.
  std::string data_dir;
  bool corrupt = true;                    ///< Damage frame clients' worlds. Never in a relay room.
  std::function<void(Server&)> on_start;  ///< As in `MatchOptions`.
  std::function<void(Server&)> program;   ///< As for `Match::serve`.
};

template <class Game>
struct SoakOptions {
  /// Called for each seat about once a tick, to change what it holds. Required.
  std::function<void(Dice&, InputOf<Game>&)> input;
  /// Called as often, with the client's predicted world. Make at most a few commands a second.
  std::function<std::optional<CommandOf<Game>>(Dice&, const WorldOf<Game>&, PlayerId)> command;
  SettingsOf<Game> settings{};
  SoakMatch match;
};

struct SoakReport {
  std::uint64_t seed = 0;
  std::string failure;             ///< The first invariant that broke.
  std::vector<std::string> story;  ///< All that the seed did, with times.
  std::uint64_t fingerprint = 0;   ///< Of the last world and of the traffic. One seed always gives the same.

  std::uint64_t ticks = 0;
  std::uint64_t troubles = 0;
  std::uint64_t commands = 0;  ///< Those that were reported done.
  std::uint64_t events = 0;    ///< Those that clients fired, and that were held against the server's.
  std::uint64_t repairs = 0;

  [[nodiscard]] bool passed() const { return failure.empty(); }
};

/// The story, and then the seed and its failure, on several lines.
std::ostream& operator<<(std::ostream& out, const SoakReport& report);

}  // namespace netcore::testing

namespace netcore::detail {

struct SoakScript {
  std::function<std::shared_ptr<testing::AnyMatch>(testing::MatchOptions)> make_match;
  std::function<void(Dice&, AnyClient&, std::size_t index, std::size_t seat)> set_input;
  // The number of the command, if it sent one.
  std::function<std::optional<std::uint32_t>(Dice&, AnyClient&, std::size_t seat)> send_command;
};

testing::SoakReport run_soak(const SoakScript& script, const testing::SoakMatch& match, std::uint64_t seed);

}  // namespace netcore::detail

namespace netcore::testing {

/// Clients join, leave, crash, freeze, drift, lose their links, switch modes and have their worlds corrupted, on
/// links with every fault. All the while confirmed worlds must be the server's, no event or command may double, and
/// no buffer may outgrow its bound. If the rules finish the match, the soak ends there.
/// Throws std::invalid_argument for options that cannot work.
template <class Hosted>
SoakReport soak(const Hosted& game, const SoakOptions<Hosted>& options, std::uint64_t seed) {
  using Player = Client<GameOf<Hosted>>;
  if (!options.input) throw std::invalid_argument{"the soak needs a function that makes inputs"};

  std::map<std::pair<std::size_t, std::size_t>, InputOf<Hosted>> held;
  const auto make_match = [&](MatchOptions match) {
    return std::make_shared<Match<Hosted>>(std::move(match), options.settings, game);
  };
  const auto set_input = [&](Dice& dice, AnyClient& client, std::size_t index, std::size_t seat) {
    InputOf<Hosted>& input = held[{index, seat}];
    options.input(dice, input);
    static_cast<Player&>(client).set_input(input, seat);
  };
  const auto send_command = [&](Dice& dice, AnyClient& any, std::size_t seat) -> std::optional<std::uint32_t> {
    auto& client = static_cast<Player&>(any);
    const auto* world = options.command ? client.predicted() : nullptr;
    const auto command = world ? options.command(dice, *world, client.player(seat)) : std::nullopt;
    return command ? std::optional{client.send(*command, seat)} : std::nullopt;
  };
  return detail::run_soak({make_match, set_input, send_command}, options.match, seed);
}

}  // namespace netcore::testing
