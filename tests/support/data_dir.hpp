// A server's data folder, as a test sees it.
#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace test_support {

/// Sorted, so oldest first. A new journal gets its name only once the disk has it, which virtual time can outrun: this
/// waits for that, and calls `update_server` meanwhile.
inline std::vector<std::string> replays_in(
    const std::string& dir, const std::function<void()>& update_server = [] {}) {
  std::vector<std::string> paths;
  const auto all_are_named = [&] {
    paths.clear();
    for (const auto& entry : std::filesystem::recursive_directory_iterator{dir}) {
      if (entry.path().extension() == ".replay") paths.push_back(entry.path().string());
      if (entry.path().string().ends_with(".replay.new")) {
        update_server();
        return false;
      }
    }
    return true;
  };
  if (!eventually(all_are_named)) throw std::runtime_error{"a journal in " + dir + " never got its name"};
  std::ranges::sort(paths);
  return paths;
}

}  // namespace test_support
