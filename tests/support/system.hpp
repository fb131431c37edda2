// What the tests ask of the operating system. linux/ and windows/ each define it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace test_support {

#ifdef _WIN32
inline constexpr bool on_windows = true;
#else
inline constexpr bool on_windows = false;
#endif

using Arguments = std::vector<std::string>;
/// Variables to set beside the inherited ones. An empty value removes one.
using Environment = std::map<std::string, std::string>;

/// On Windows the first two are Ctrl-C and Ctrl-Break.
enum class Signal : std::uint8_t { interrupt, terminate, kill, pause, resume };

struct ChildPlan {
  Arguments command;
  Environment environment;
  std::string working_dir;
  std::string output_file;
  std::string error_file;
};

/// A process id, or on Windows a handle.
using Child = std::intptr_t;

/// It does not outlive this process. A program that cannot be started exits with 127, or on Windows throws.
Child start_child(ChildPlan plan);
void signal_child(Child child, Signal signal);
/// The exit status, or 128 plus the signal that ended it. Once there is one, `child` names nothing.
std::optional<int> reap_child(Child child, bool wait);

/// Whether only its owner may read a file.
bool is_private(const std::string& path);

}  // namespace test_support
