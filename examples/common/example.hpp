// What the examples' programs share: flags, signals, exit codes and the lines that `--check` prints.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "netcore/client.hpp"
#include "netcore/server.hpp"
#include "netcore/testing/match.hpp"

namespace example {

struct Flag {
  std::string name;
  std::variant<bool*, std::uint16_t*, std::uint64_t*, double*, std::string*> value;
  std::string help;
};

struct Program {
  std::string name;
  std::string description;
  std::vector<Flag> flags;  ///< Beside --help, --version, --seconds and --check.
  std::function<void()> run;
  std::function<void()> check;
};

/// All of a `main`. An exception ends the program with its text on standard error.
int run(const Program& program, int argc, const char* const* argv);
/// False after --seconds, SIGINT or SIGTERM.
bool keep_going();

/// One line on standard output, flushed. Players' text in it cannot control the terminal.
void say(const std::string& line);
/// Says where a server listens, and its invite.
void announce(const netcore::Server& server);
/// Says what holds, or throws std::runtime_error.
void require(bool holds, const std::string& what);
void require(const netcore::testing::Verdict& verdict, const std::string& what);

/// A new folder, which is removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] std::string path() const { return path_.string(); }

 private:
  std::filesystem::path path_;
};

/// Tells the other side, and waits until it has heard.
void hang_up(netcore::AnyClient& client);
void shut_down(netcore::Server& server);

}  // namespace example
