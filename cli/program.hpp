// How all the programs start, stop and fail.
#pragma once

#include <exception>
#include <functional>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's own
class App;
}

namespace netcore::cli {

inline constexpr int exit_failure = 1;    ///< Something failed at run time.
inline constexpr int exit_bad_usage = 2;  ///< A flag or a file is wrong.

struct Program {
  std::string name;
  std::string description;
  /// Declares the flags. `--help` and `--version` are there already.
  std::function<void(CLI::App&)> add_flags;
  /// Returns the exit status, or throws: see `status_for`.
  std::function<int()> run;
  std::string version;  ///< By default netcore's.
  /// Flags for which an empty value has a meaning of its own. For all others it is an error.
  std::vector<std::string> may_be_empty;
};

/// `exit_bad_usage` for std::invalid_argument and DecodeError, and else `exit_failure`.
int status_for(const std::exception& error);

/// All of a `main`: catches the stop signals, reads the flags and runs. After a failure, the last line on standard
/// error is "NAME: CAUSE".
int run_program(const Program& program, int argc, const char* const* argv) noexcept;

/// Whether SIGINT, SIGTERM or Ctrl-C has come. On POSIX that also cuts a `wait` of netcore's short.
bool stop_requested();

}  // namespace netcore::cli
