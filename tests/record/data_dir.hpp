// A server's folder, and the disk under it.
#pragma once

#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace record_test {

// Sorted, so oldest first.
inline std::vector<std::string> replays_in(const std::string& dir) {
  std::set<std::string> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{dir}) {
    if (entry.path().extension() == ".replay") paths.insert(entry.path().string());
  }
  return {paths.begin(), paths.end()};
}

// While it lives, the kernel lets no file of this process grow past `size`: a write is cut short there, and then fails.
class FullDisk {
 public:
  explicit FullDisk(std::uintmax_t size) : handler_{std::signal(SIGXFSZ, SIG_IGN)} {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{size, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

}  // namespace record_test
