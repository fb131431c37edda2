// What the journals in one folder share: names, a budget of disk space, and a list of warnings.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "netcore/server_options.hpp"
#include "platform/file.hpp"

namespace netcore::detail {

class Journal;

// Journals are named NUMBER-ROOM.replay, and no other file is ever read or removed.
class JournalFolder {
 public:
  JournalFolder(std::filesystem::path dir, const Limits& limits);

  [[nodiscard]] const std::filesystem::path& dir() const { return dir_; }
  [[nodiscard]] std::uint64_t file_limit() const { return file_limit_; }
  [[nodiscard]] std::uint64_t disk_limit() const { return disk_limit_; }
  // The journals that had not been closed when the folder was opened, newest first.
  [[nodiscard]] const std::vector<std::string>& found_open() const { return found_open_; }

  std::string new_path(std::string_view room);
  // Removes closed journals, oldest first, until `bytes` more fit the budget. False if they still do not.
  bool make_room(std::uint64_t bytes);
  void count_written(std::uint64_t bytes) { used_ += bytes; }
  // Marks a journal as never to be resumed, which lets it be removed.
  void close(const std::string& path, const platform::File& file);

  void warn(std::string text);
  std::vector<std::string> take_warnings() { return std::exchange(warnings_, {}); }
  std::vector<std::string> take_removed() { return std::exchange(removed_, {}); }

  std::set<const Journal*> journals;
  std::uint64_t write_failures = 0;

 private:
  struct Closed {
    std::string path;
    std::uint64_t size = 0;
  };

  void survey();

  std::filesystem::path dir_;
  std::uint64_t file_limit_;
  std::uint64_t disk_limit_;
  std::uint64_t used_ = 0;
  std::uint64_t last_number_ = 0;
  std::deque<Closed> closed_;
  std::vector<std::string> found_open_;
  std::vector<std::string> warnings_;
  std::vector<std::string> removed_;
};

}  // namespace netcore::detail
