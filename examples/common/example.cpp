#include "common/example.hpp"

#include <chrono>
#include <cstdio>
#include <optional>
#include <random>
#include <stdexcept>

#include "cli/flags.hpp"
#include "cli/program.hpp"
#include "netcore/text.hpp"

namespace example {
namespace {

const netcore::Time started = netcore::now();
std::optional<netcore::Duration> time_limit;

void add_flag(CLI::App& app, const Flag& flag) {
  if (bool* const* on = std::get_if<bool*>(&flag.value)) {
    app.add_flag(flag.name, **on, flag.help);
  } else {
    std::visit([&](auto* value) { app.add_option(flag.name, *value, flag.help)->capture_default_str(); }, flag.value);
  }
}

}  // namespace

int run(const Program& program, int argc, const char* const* argv) {
  bool checking = false;
  const auto add_flags = [&](CLI::App& app) {
    if (program.check) app.add_flag("--check", checking, "Play a short match on loopback, and compare all sides");
    netcore::cli::add_seconds(app, "--seconds", time_limit, "Quit after this long");
    for (const Flag& flag : program.flags) add_flag(app, flag);
  };
  const auto run_or_check = [&] {
    (checking ? program.check : program.run)();
    return 0;
  };
  return netcore::cli::run_program({program.name, program.description, add_flags, run_or_check}, argc, argv);
}

bool keep_going() {
  return !netcore::cli::stop_requested() && !(time_limit && netcore::now() - started >= *time_limit);
}

void say(const std::string& line) {
  std::puts(netcore::printable(line).c_str());
  std::fflush(stdout);
}

void announce(const netcore::Server& server) {
  say("listening on " + to_string(server.address()));
  say("invite " + to_string(server.invite()));
}

void require(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error{"failed: " + what};
  say("ok: " + what);
}

void require(const netcore::testing::Verdict& verdict, const std::string& what) {
  require(static_cast<bool>(verdict), verdict ? what : what + ": " + verdict.fault);
}

ScratchFolder::ScratchFolder() {
  do {
    path_ = std::filesystem::temp_directory_path() / ("netcore-" + std::to_string(std::random_device{}()));
  } while (!std::filesystem::create_directory(path_));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void hang_up(netcore::AnyClient& client) {
  for (client.disconnect(); client.closing(); client.update(netcore::now())) client.wait(std::chrono::milliseconds{10});
}

void shut_down(netcore::Server& server) {
  for (server.stop(); !server.stopped(); server.update(netcore::now())) server.wait(std::chrono::milliseconds{10});
}

}  // namespace example
