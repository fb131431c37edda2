// Real programs as child processes.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"
#include "support/system.hpp"

namespace test_support {

/// Long enough for a sanitized build on a busy machine. A test that passes never waits it out.
inline constexpr std::chrono::seconds patience{60};

/// Asks about every 10 ms, and returns whether the condition came true in time.
bool eventually(const std::function<bool()>& condition, std::chrono::milliseconds limit = patience);

/// It is killed when this goes, or when the thread that started it ends. Its output goes to files, so it never blocks.
class Process {
 public:
  /// The first word is a path, or a name on PATH.
  explicit Process(Arguments command, const Environment& environment = {}, const std::string& working_dir = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] Child id() const { return child_; }
  bool running();
  /// Does nothing once the process has ended.
  void signal(Signal signal);
  /// The exit status, or 128 plus the signal that ended it. Throws std::runtime_error if it outlasts `limit`.
  int wait(std::chrono::milliseconds limit = patience);
  /// `Signal::terminate`, then `wait`.
  int stop();
  /// Once it has ended, starts it again as it was started.
  void restart();

  [[nodiscard]] std::string output() const;
  [[nodiscard]] std::string errors() const;
  [[nodiscard]] std::string last_error_line() const;

  /// The first line of standard output that contains `text`. Throws std::runtime_error, with all that the process
  /// wrote, if it ends or `limit` passes first.
  std::string wait_for_output(std::string_view text, std::chrono::milliseconds limit = patience);
  /// The same for standard error.
  std::string wait_for_error(std::string_view text, std::chrono::milliseconds limit = patience);

 private:
  std::string wait_for_line(const std::string& file, std::string_view text, std::chrono::milliseconds limit);
  [[noreturn]] void fail(const std::string& what) const;

  std::string name_;
  TempDir capture_;
  ChildPlan plan_;
  Child child_;
  std::optional<int> status_;
};

}  // namespace test_support
