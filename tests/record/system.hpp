// Gets between this program and the operating system's files. linux/ and windows/ each define it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>

#include "support/data_dir.hpp"

namespace record_test {

using test_support::replays_in;

// Undoes a limit on this process when it goes.
class Limit {
 public:
  explicit Limit(std::function<void()> undo) : undo_{std::move(undo)} {}
  Limit(const Limit&) = delete;
  Limit& operator=(const Limit&) = delete;
  ~Limit() { undo_(); }

 private:
  std::function<void()> undo_;
};

// No file may grow past `size`: a write is cut short there, and then fails.
Limit full_disk(std::uintmax_t size);
// Windows has no such limit.
Limit open_file_limit(unsigned files);

// Stands in for every sync of this program, and returns whether it succeeded. model_disk.cpp defines it.
bool on_sync(const std::filesystem::path& path);

// The same under all of a file's names.
std::uint64_t file_number(const std::filesystem::path& path);
std::ptrdiff_t count_threads();

}  // namespace record_test
