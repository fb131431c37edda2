// walk-soak: plays Walk through the soak, one seed after another.
#include <CLI/CLI.hpp>
#include <cstdint>
#include <iostream>
#include <optional>

#include "cli/program.hpp"
#include "netcore/testing/soak.hpp"
#include "rules/walk.hpp"
#include "support/files.hpp"

namespace {

using netcore::Dice;
using netcore::testing::SoakReport;
using walk::Walk;

constexpr std::uint64_t seeds_between_reports = 500;

struct Flags {
  std::uint64_t seed = 1;
  std::uint64_t count = 1;
  int tick_rate = 0;
  bool relay = false;
  bool waiting = false;
  bool crashing = false;
  bool twice = false;
  bool keep_going = false;
};

void add_flags(CLI::App& app, Flags& flags) {
  app.add_option("--seed", flags.seed, "The first seed")->check(CLI::NonNegativeNumber)->capture_default_str();
  app.add_option("--count", flags.count, "How many seeds to play")->check(CLI::PositiveNumber)->capture_default_str();
  app.add_option("--tick-rate", flags.tick_rate, "In place of one from 10 to 60 that the seed picks")
      ->check(CLI::Range(netcore::min_tick_rate, netcore::max_tick_rate));
  app.add_flag("--relay", flags.relay, "Play in a relay room");
  app.add_flag("--waiting", flags.waiting, "Play in a room that waits for late inputs");
  app.add_flag("--crashing", flags.crashing, "Let the server crash too, and resume from its journal");
  app.add_flag("--twice", flags.twice, "Play each seed again, and demand the same match");
  app.add_flag("--keep-going", flags.keep_going, "Give a failure one line, and go on to the next seed");
}

void press_keys(Dice& dice, Walk::Input& input) {
  if (dice.one_in(8)) input.move = static_cast<walk::Direction>(dice.between(0, 8));
  if (dice.one_in(500)) input.move = walk::Direction::illegal;
  if (dice.one_in(30)) input.dash.press();
}

// Each line is unlike any other, so that one that doubles cannot pass for another. An empty one is refused.
std::optional<Walk::Command> chat(Dice& dice, const walk::World& /*world*/, netcore::PlayerId /*player*/) {
  if (!dice.one_in(40)) return std::nullopt;
  if (dice.one_in(10)) return Walk::Command{};
  return Walk::Command{std::to_string(dice.next()) + std::string(dice.one_in(8) ? 150 : 0, '!')};
}

SoakReport play_once(const Flags& flags, std::uint64_t seed) {
  // Short sight on a small map keeps walkers crossing the edge of each other's.
  netcore::testing::SoakOptions<Walk> options{
      .input = press_keys,
      .command = chat,
      .settings = {.map = walk::load_map("ring"), .sight = 8, .round_seconds = 15},
      .match = {.tick_rates = {10, 20, 20, 20, 30, 60}, .relay = flags.relay}};
  if (flags.tick_rate > 0) options.match.tick_rates = {flags.tick_rate};
  if (flags.waiting) options.match.lobby.rooms.input_wait = std::chrono::milliseconds{300};
  std::optional<test_support::TempDir> journals;
  if (flags.crashing) options.match.data_dir = journals.emplace().path();
  return netcore::testing::soak(Walk{}, options, seed);
}

SoakReport play(const Flags& flags, std::uint64_t seed) {
  SoakReport report = play_once(flags, seed);
  if (flags.twice && report.passed() && play_once(flags, seed).fingerprint != report.fingerprint) {
    report.failure = "the second time: the same seed gave another match";
  }
  return report;
}

struct Totals {
  std::uint64_t seeds = 0;
  std::uint64_t failures = 0;
  SoakReport sum;

  void add(const SoakReport& report) {
    ++seeds;
    failures += report.passed() ? 0U : 1U;
    for (const auto count : {&SoakReport::ticks, &SoakReport::troubles, &SoakReport::commands, &SoakReport::events,
                             &SoakReport::repairs}) {
      sum.*count += report.*count;
    }
  }

  void print() const {
    std::cout << seeds - failures << " of " << seeds << " seeds passed: " << sum.ticks << " ticks, " << sum.troubles
              << " troubles, " << sum.commands << " commands, " << sum.events << " events, " << sum.repairs
              << " repairs" << std::endl;
  }
};

int run(const Flags& flags) {
  Totals totals;
  while (totals.seeds < flags.count && !netcore::cli::stop_requested()) {
    if (totals.seeds > 0 && totals.seeds % seeds_between_reports == 0) totals.print();
    const SoakReport report = play(flags, flags.seed + totals.seeds);
    totals.add(report);
    if (report.passed()) continue;
    if (!flags.keep_going) {
      std::cout << report << "\nTo repeat it, keep the other flags and give --seed " << report.seed << '\n';
      break;
    }
    std::cout << "seed " << report.seed << " failed " << report.failure << std::endl;
  }
  totals.print();
  return totals.failures == 0 && totals.seeds == flags.count ? 0 : netcore::cli::exit_failure;
}

}  // namespace

int main(int argc, char** argv) {
  Flags flags;
  return netcore::cli::run_program({"walk-soak", "Plays matches of Walk through every kind of network trouble.",
                                    [&](CLI::App& app) { add_flags(app, flags); }, [&] { return run(flags); }},
                                   argc, argv);
}
