#include <CLI/CLI.hpp>
#include <cstdlib>

#include "common/program.hpp"
#include "server_app/config_file.hpp"
#include "server_app/serve.hpp"
#include "server_app/settings.hpp"

namespace server_app {
namespace {

struct CommandLine {
  std::optional<std::string> config_file;
  Flags flags;
};

// Values are only collected here: they are read later, together with the file's.
void add_flags(CLI::App& app, CommandLine& given) {
  app.add_option_function<std::string>(
         "--config", [&given](const std::string& file) { given.config_file = file; },
         "A TOML file in which each flag is a key; flags win")
      ->type_name("FILE");

  Config unused;
  for (const Setting& setting : top_level_settings(unused)) {
    const auto keep = [&given, key = std::string{setting.key}](const std::string& value) { given.flags[key] = value; };
    const std::string flag = setting.flag();
    const std::string help{setting.help};
    if (std::holds_alternative<Switch>(setting.kind)) {
      const auto keep_switch = [keep](std::int64_t votes) { keep(votes > 0 ? "true" : "false"); };
      app.add_flag_function(flag + ",!--no-" + flag.substr(2), keep_switch, help);
    } else {
      app.add_option_function<std::string>(flag, keep, help)->type_name(std::string{setting.placeholder});
    }
  }
}

void add_password_from_environment(Flags& flags) {
  const char* const password = std::getenv("NETCORE_PASSWORD");
  if (password && *password != '\0' && !flags.contains("password_file")) flags.try_emplace("password", password);
}

int run(CommandLine given) {
  add_password_from_environment(given.flags);
  const Config config = load_config(given.config_file, given.flags);
  const Log log{config.log_format, config.log_level};
  try {
    serve(config, log);
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    log.write(LogLevel::error, "failed", {{"text", error.what()}});
    return dynamic_cast<const std::invalid_argument*>(&error) ? walk::exit_bad_usage : walk::exit_failure;
  }
}

}  // namespace
}  // namespace server_app

int main(int argc, char** argv) {
  server_app::CommandLine given;
  return walk::run_program({.name = "netcore-server",
                            .description = "A dedicated server for Walk, and a relay for any netcore game.",
                            .add_flags = [&](CLI::App& app) { server_app::add_flags(app, given); },
                            .run = [&] { return server_app::run(given); }},
                           argc, argv);
}
