#include <CLI/CLI.hpp>
#include <cstdlib>
#include <iostream>

#include "cli/password.hpp"
#include "cli/platform/platform.hpp"
#include "cli/program.hpp"
#include "netcore/server_app.hpp"
#include "netcore/text.hpp"
#include "server_app/config_file.hpp"
#include "server_app/ctl.hpp"
#include "server_app/hosting.hpp"
#include "server_app/plan.hpp"
#include "server_app/serve.hpp"
#include "server_app/settings.hpp"

namespace netcore::server_app {
namespace {

struct CommandLine {
  std::optional<std::string> config_file;
  Flags flags;
  bool checks = false;
  CtlCommand ctl;
  bool plans = false;
  bool json = false;
  Workload workload;
};

void add_plan_command(CLI::App& app, CommandLine& given) {
  CLI::App& plan = *app.add_subcommand("plan", "Estimate a game's bandwidth");
  Workload& workload = given.workload;
  plan.parse_complete_callback([&given] { given.plans = true; });
  plan.option_defaults()->always_capture_default();
  plan.add_option("--input-bytes", workload.input_bytes, "Of one player's input");
  plan.add_option("--players", workload.players, "In each room");
  plan.add_option("--tick-rate", workload.tick_rate, "Ticks a second");
  plan.add_option("--rooms", workload.rooms, "In each lobby");
  plan.add_option("--lobbies", workload.lobbies, "On all servers");
  plan.add_option_function<int>(
      "--round-trip", [&workload](int time) { workload.round_trip = std::chrono::milliseconds{time}; },
      "In milliseconds (100)");
  plan.add_option("--changes", workload.changes_per_second, "How often a player's input changes in a second");
  plan.add_option("--in-sight", workload.in_sight, "The most players that one state feed shows");
  plan.add_option("--delta-bytes", workload.delta_bytes, "What a state feed sends when a player changes course");
  plan.add_flag("--encryption,!--no-encryption", workload.encrypt, "As on the server");
  plan.add_flag("--json", given.json, "Print JSON in place of a table");
}

// Values are only collected here: they are read later, together with the file's.
void add_flags(CLI::App& app, const AnyProgram& program, CommandLine& given) {
  app.add_option_function<std::string>(
         "--config", [&given](const std::string& file) { given.config_file = file; },
         "A TOML file in which each flag is a key; flags win")
      ->type_name("FILE");
  app.add_flag("--check", given.checks, "Check the config and the flags, and exit");

  add_plan_command(app, given);
  add_ctl_command(app, given.ctl);

  Config unused{program};
  for (const Setting& setting : top_level_settings(unused)) {
    const auto keep = [&given, key = setting.key](const std::string& value) { given.flags[key] = value; };
    const std::string flag = setting.flag();
    if (std::holds_alternative<Switch>(setting.kind)) {
      const auto keep_switch = [keep](std::int64_t votes) { keep(votes > 0 ? "true" : "false"); };
      app.add_flag_function(flag + ",!--no-" + flag.substr(2), keep_switch, setting.help);
    } else {
      app.add_option_function<std::string>(flag, keep, setting.help)->type_name(setting.placeholder);
    }
  }
}

void add_password_from_environment(Flags& flags) {
  if (flags.contains("password") || flags.contains("password_file")) return;
  if (const auto given = cli::password_from_environment()) flags["password"] = *given;
}

int obey(const AnyProgram& program, CommandLine given) {
  if (given.plans) {
    std::cout << (given.json ? plan_as_json(given.workload) : plan_as_text(given.workload));
    return EXIT_SUCCESS;
  }
  if (!given.ctl.request.command.empty()) {
    run_ctl(std::move(given.ctl));
    return EXIT_SUCCESS;
  }
  cli::platform::catch_reload_signal();
  add_password_from_environment(given.flags);
  const auto load = [&] { return load_config(program, given.config_file, given.flags); };
  const Config config = load();
  if (given.checks) {
    check_config(config);
    check_addresses(config);
    for (const std::string& warning : config.warnings) std::cerr << printable(warning) << '\n';
    std::cout << "the config can be used\n";
    return EXIT_SUCCESS;
  }
  const Log log{config.log_format, config.log_level};
  try {
    serve(config, load, log);
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    log.write(LogLevel::error, "failed", {{"text", error.what()}});
    return cli::status_for(error);
  }
}

}  // namespace

int run(const AnyProgram& program, int argc, const char* const* argv) {
  CommandLine given;
  return cli::run_program({.name = program.name,
                           .description = program.description,
                           .add_flags = [&](CLI::App& app) { add_flags(app, program, given); },
                           .run = [&] { return obey(program, given); },
                           .version = program.version},
                          argc, argv);
}

}  // namespace netcore::server_app
