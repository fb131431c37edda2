// Keeps a folder's journals within `Limits::disk`, by removing the oldest closed ones.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

namespace netcore::detail {

// A file's bytes are counted as they are written. It is then retired, and once its closing is on the disk it is
// either offered for removal or kept.
class Retention {
 public:
  explicit Retention(std::uint64_t limit) : limit_{limit} {}

  [[nodiscard]] std::uint64_t limit() const { return limit_; }

  void count(std::uint64_t bytes) { open_bytes_ += bytes; }
  void retire(std::uint64_t size) { open_bytes_ -= size; }
  void offer(std::string path, std::uint64_t size);

  // Removes files until `bytes` more fit the limit. False if they still do not. Retired files count as gone already,
  // or a room would stop recording while it waits for the disk.
  bool reserve(std::uint64_t bytes);

  std::vector<std::string> take_removed() { return std::exchange(removed_, {}); }
  std::vector<std::string> take_errors() { return std::exchange(errors_, {}); }

 private:
  struct Removable {
    std::string path;
    std::uint64_t size = 0;
  };

  std::uint64_t limit_;
  std::uint64_t open_bytes_ = 0;
  std::uint64_t closed_bytes_ = 0;
  std::deque<Removable> removable_;
  std::vector<std::string> removed_;
  std::vector<std::string> errors_;
};

}  // namespace netcore::detail
