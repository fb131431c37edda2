// walk-bots: headless players, for trying, tracing and loading a server.
#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include <CLI/CLI.hpp>

#include "cli/flags.hpp"
#include "cli/program.hpp"
#include "netcore/invite.hpp"
#include "netcore/text.hpp"
#include "tools/bots/crowd.hpp"

namespace walk::bots {
namespace {

namespace cli = netcore::cli;
using netcore::Base;
using netcore::Mode;

constexpr int max_bots = 4000;

netcore::PublicKey key_from_hex(const std::string& hex) {
  netcore::PublicKey key{};
  const std::optional<netcore::Bytes> bytes = netcore::from_hex(hex);
  if (!bytes || bytes->size() != key.size()) {
    throw std::invalid_argument{"--server-key needs the 64 hexadecimal digits that the server logs"};
  }
  std::ranges::copy(*bytes, std::as_writable_bytes(std::span{key}).begin());
  return key;
}

void add_server_flags(CLI::App& app, netcore::ClientOptions& client) {
  app.add_option("--connect", client.address, "The server, or its invite")
      ->type_name("HOST[:PORT][/KEY]")
      ->capture_default_str();
  auto* rendezvous =
      app.add_option("--rendezvous", client.rendezvous, "The rendezvous server of --code")->type_name("HOST[:PORT]");
  app.add_option("--code", client.code, "Join by this code, or with \"any\" a listed game")
      ->needs(rendezvous)
      ->excludes("--connect");
  cli::add_password(app, "--password", client.password, "The server's password; NETCORE_PASSWORD gives it too");
  app.add_option_function<std::string>(
      "--server-key", [&](const std::string& hex) { client.server_key = key_from_hex(hex); },
      "Refuse any server but the one with this public key");
  app.add_flag("--encryption,!--no-encryption", client.encrypt, "As on the server; on by default");
  app.add_option("--room", client.join->room, "The room to join")->type_name("[LOBBY/]ROOM")->capture_default_str();
  cli::add_password(app, "--room-password", client.join->room_password,
                    "The room's password; it locks a room that the bots open");
}

void add_play_flags(CLI::App& app, Options& options) {
  app.add_option("--name", options.name, "The name that the bots play under")->capture_default_str();
  app.add_option("--count", options.count, "How many bots")->check(CLI::Range(1, max_bots))->capture_default_str();
  app.add_option_function<int>(
         "--per-room", [&](int bots) { options.per_room = bots; }, "Fill rooms ROOM-0, ROOM-1, ... with this many each")
      ->check(CLI::Range(1, max_bots));
  cli::add_choice(app, "--mode", options.client.mode,
                  {{"frame", Mode::frame}, {"state", Mode::state}, {"both", Mode::both}},
                  "The feed to take; frame by default");
  cli::add_seconds(app, "--switch-every", options.switch_every, "Flip between frame and state this often");
  cli::add_choice(app, "--join", options.client.base, {{"history", Base::history}, {"keyframe", Base::keyframe}},
                  "What the frame feed starts from; the cheapest by default");
  cli::add_seconds(app, "--seconds", options.play_for, "Leave this long after the start");
  app.add_option("--seed", options.seed, "Seed for the bots' choices")->capture_default_str();
  app.add_flag("--spectate", options.spectate, "Watch, and take no seats");
  app.add_flag("--load", options.load, "For load tests: skip prediction and views, and wake once a tick");
}

void add_output_flags(CLI::App& app, Options& options) {
  app.add_option("--seat", options.seat_file, "Keep the seats on leaving, and take those in this file again")
      ->type_name("FILE")
      ->excludes("--spectate");
  app.add_option("--trace", options.trace_file, "Write a JSON line for each confirmed world")->type_name("FILE");
  app.add_option("--record", options.replay_file, "Record the first bot's frame feed as a replay")->type_name("FILE");
  app.add_flag("--json", options.json, "Print a summary as JSON at the end");
}

void throw_if_any_failed(const std::vector<Outcome>& outcomes) {
  const auto failed = [](const Outcome& outcome) { return !outcome.failure.empty(); };
  const auto first = std::ranges::find_if(outcomes, failed);
  if (first == outcomes.end()) return;
  throw std::runtime_error{std::to_string(std::ranges::count_if(outcomes, failed)) + " of " +
                           std::to_string(outcomes.size()) + " bots failed: " + first->failure};
}

int play(Options options, netcore::Time start) {
  if (!options.replay_file.empty() && (options.client.mode == Mode::state || options.switch_every)) {
    throw std::invalid_argument{"--record needs every frame: use --mode frame or both, and no --switch-every"};
  }
  if (options.client.password.empty()) options.client.password = cli::password_from_environment().value_or("");
  // One look-up, and not one for each bot. A name with several addresses is left to the client, which tries them all.
  netcore::Invite invite = netcore::parse_invite(options.client.address);
  if (const auto found = netcore::resolve_all(invite.address); found.size() == 1)
    invite.address = to_string(found.front());
  options.client.address = to_string(invite);

  Run run{std::move(options), start};
  const std::vector<Outcome> outcomes = play_crowd(run);
  std::fprintf(stderr, "%s\n", summary_as_text(outcomes).c_str());
  if (run.options.json) std::puts(summary_as_json(outcomes, netcore::now() - start).c_str());
  throw_if_any_failed(outcomes);
  return 0;
}

}  // namespace
}  // namespace walk::bots

int main(int argc, char** argv) {
  using namespace walk::bots;
  const netcore::Time start = netcore::now();
  Options options;
  const auto add_flags = [&](CLI::App& app) {
    add_server_flags(app, options.client);
    add_play_flags(app, options);
    add_output_flags(app, options);
  };
  return netcore::cli::run_program({.name = "walk-bots",
                                    .description = "Headless players for Walk.",
                                    .add_flags = add_flags,
                                    .run = [&] { return play(options, start); },
                                    .may_be_empty = {"--room"}},
                                   argc, argv);
}
