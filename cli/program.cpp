#include "cli/program.hpp"

#include <cstdio>
#include <exception>
#include <stdexcept>

#include "cli/command_line.hpp"
#include "cli/platform/platform.hpp"
#include "netcore/serialize.hpp"
#include "netcore/text.hpp"

namespace netcore::cli {
namespace {

int report(const Program& program, const std::exception& cause, int status) {
  std::fprintf(stderr, "%s: %s\n", program.name.c_str(), printable(cause.what()).c_str());
  return status;
}

}  // namespace

int status_for(const std::exception& error) {
  const bool bad_input = dynamic_cast<const std::invalid_argument*>(&error) || dynamic_cast<const DecodeError*>(&error);
  return bad_input ? exit_bad_usage : exit_failure;
}

int run_program(const Program& program, int argc, const char* const* argv) noexcept {
  platform::prepare_process();
  // It outlives `run`, which may ask it what was given.
  CLI::App app{program.description, program.name};
  app.allow_windows_style_options(false);  // Or on Windows a path such as /games/data would pass for a flag.
  try {
    app.set_version_flag("--version",
                         program.name + ' ' + (program.version.empty() ? NETCORE_VERSION : program.version));
    program.add_flags(app);
    parse_command_line(app, {argv, argv + argc}, program.may_be_empty);
    return program.run();
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    std::fprintf(stderr, "Run %s --help for the flags.\n", program.name.c_str());
    return report(program, error, exit_bad_usage);
  } catch (const std::exception& error) {
    return report(program, error, status_for(error));
  }
}

bool stop_requested() { return platform::stop_signal_came; }

}  // namespace netcore::cli
