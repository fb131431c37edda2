// walk-replay: what a replay holds, whether it still plays the same, and where two of them part.
#include <array>
#include <cstdio>
#include <iostream>
#include <stdexcept>
#include <string>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "netcore/replay.hpp"
#include "netcore/text.hpp"
#include "rules/walk.hpp"

namespace walk {
namespace {

using netcore::ReplayInfo;

struct Options {
  const CLI::App* info = nullptr;
  const CLI::App* verify = nullptr;
  std::string file;
  std::string other_file;
  bool json = false;
};

void add_flags(CLI::App& app, Options& options) {
  app.require_subcommand(0, 1);
  app.footer(
      "Exit status: 0 if all is well, 1 for a difference or a gap in a journal, 2 for a file that cannot be read.");

  CLI::App* info = app.add_subcommand("info", "Describe a replay of any game, and check its checksums");
  info->add_option("FILE", options.file, "The replay")->required();
  info->add_flag("--json", options.json, "Print JSON");
  options.info = info;

  CLI::App* verify = app.add_subcommand("verify", "Play a replay again, against each hash and keyframe in it");
  verify->add_option("FILE", options.file, "The replay")->required();
  options.verify = verify;

  CLI::App* diff = app.add_subcommand("diff", "Find the first tick at which two replays differ, and the fields");
  diff->add_option("FILE", options.file, "One replay")->required();
  diff->add_option("OTHER", options.other_file, "The other")->required();
}

void warn_if_cut(const std::string& path, const ReplayInfo& info) {
  if (!info.cut_at) return;
  std::cerr << "walk-replay: warning: " << netcore::printable(path) << " is cut off in its last record, at offset "
            << *info.cut_at << "; read up to tick " << info.last_tick.value << '\n';
}

netcore::Replay<Walk> open_replay(const std::string& path) {
  netcore::Replay<Walk> replay{path};
  warn_if_cut(path, replay.info());
  return replay;
}

std::string ticks_of(const ReplayInfo& info) {
  return "ticks " + std::to_string(info.first_tick.value) + " to " + std::to_string(info.last_tick.value);
}

std::string length_of(const ReplayInfo& info) {
  const long long seconds = info.frames / info.tick_rate;
  std::array<char, 48> text{};
  std::snprintf(text.data(), text.size(), "%lld:%02lld:%02lld", seconds / 3600, seconds / 60 % 60, seconds % 60);
  return text.data();
}

void print_json(const ReplayInfo& info) {
  const nlohmann::ordered_json json{{"game", info.game},
                                    {"rules_version", info.rules_version},
                                    {"room", info.room},
                                    {"relay", info.relay},
                                    {"tick_rate", info.tick_rate},
                                    {"ticks", info.frames},
                                    {"first_tick", info.first_tick.value},
                                    {"last_tick", info.last_tick.value},
                                    {"keyframes", info.keyframes},
                                    {"gaps", info.gaps.size()},
                                    {"bytes", info.bytes},
                                    {"cut_off", info.cut_at.has_value()}};
  std::cout << json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
}

void print_text(const ReplayInfo& info) {
  std::cout << "game       " << netcore::printable(info.game) << ", rules version " << info.rules_version << '\n'
            << "room       " << netcore::printable(info.room) << (info.relay ? " (relay)" : "") << '\n'
            << "ticks      " << info.frames << ", from " << info.first_tick.value << " to " << info.last_tick.value
            << '\n'
            << "length     " << length_of(info) << " at " << info.tick_rate << " Hz\n"
            << "keyframes  " << info.keyframes << '\n'
            << "bytes      " << info.bytes << '\n';
}

void print_gaps(const ReplayInfo& info) {
  for (const netcore::ReplayGap& gap : info.gaps) {
    std::cout << "gap        no frames from tick " << gap.from.value << " to " << gap.to.value << '\n';
  }
}

void print_fields(const netcore::Divergence& divergence, const char* sides) {
  if (divergence.differences.empty()) return;
  std::cout << "at tick " << divergence.fields_at.value << ", " << sides << ":\n";
  for (const netcore::Difference& difference : divergence.differences) {
    std::cout << "  " << netcore::printable(to_string(difference)) << '\n';
  }
}

void show_info(const Options& options) {
  const ReplayInfo info = netcore::read_replay_info(options.file);
  warn_if_cut(options.file, info);
  options.json ? print_json(info) : print_text(info);
  if (!options.json) print_gaps(info);
}

void verify(const Options& options) {
  const netcore::Replay<Walk> replay = open_replay(options.file);
  const netcore::Comparison result = replay.verify();
  print_gaps(replay.info());
  if (result.divergence) {
    const std::string tick = std::to_string(result.divergence->tick.value);
    std::cout << "first bad tick: " << tick << '\n';
    print_fields(*result.divergence, "as played now against as recorded");
    throw std::runtime_error{options.file + " plays differently from tick " + tick};
  }
  std::cout << ticks_of(replay.info()) << ": "
            << (result.compared == 0 ? "it plays, but holds no hash to compare"
                                     : "all " + std::to_string(result.compared) + " hashes and keyframes match")
            << '\n';
  // A client may leave the frame feed for a while, but a server has every frame.
  if (replay.info().journal && !replay.info().gaps.empty()) {
    throw std::runtime_error{options.file + " has a gap from tick " +
                             std::to_string(replay.info().gaps.front().from.value) +
                             ", where its server could not write"};
  }
}

void diff(const Options& options) {
  const netcore::Replay<Walk> first = open_replay(options.file);
  const netcore::Replay<Walk> second = open_replay(options.other_file);
  const netcore::Comparison result = first.diff(second);
  const std::string spans = "the first has " + ticks_of(first.info()) + ", the second " + ticks_of(second.info());
  if (result.divergence) {
    print_fields(*result.divergence, "the first against the second");
    throw std::runtime_error{"the replays differ from tick " + std::to_string(result.divergence->tick.value)};
  }
  if (result.compared == 0) throw std::runtime_error{"the replays share no tick: " + spans};
  std::cout << "the same on all " << result.compared << " ticks that they share; " << spans << '\n';
}

int run(const Options& options) {
  if (options.file.empty()) throw std::invalid_argument{"say what to do, and with which file: info, verify or diff"};
  try {
    const auto command = options.info->parsed() ? show_info : options.verify->parsed() ? verify : diff;
    command(options);
    return 0;
  } catch (const netcore::ReplayError& error) {
    throw std::invalid_argument{error.what()};
  }
}

}  // namespace
}  // namespace walk

int main(int argc, char** argv) {
  walk::Options options;
  return netcore::cli::run_program({.name = "walk-replay",
                                    .description = "Describes, verifies and compares replays of Walk.",
                                    .add_flags = [&](CLI::App& app) { walk::add_flags(app, options); },
                                    .run = [&] { return walk::run(options); }},
                                   argc, argv);
}
