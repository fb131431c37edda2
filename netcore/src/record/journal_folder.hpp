// The life of the journal files in one folder: each is created, written, synced, closed and perhaps removed.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "netcore/server_options.hpp"
#include "record/folder_lock.hpp"
#include "record/folder_scan.hpp"
#include "record/journal_file.hpp"
#include "record/retention.hpp"
#include "record/sync_queue.hpp"

namespace netcore::detail {

class JournalFolder {
 public:
  using FilePtr = std::shared_ptr<JournalFile>;

  // Makes the folder, locks it and scans it. Throws std::runtime_error.
  JournalFolder(const std::string& dir, const Limits& limits);

  [[nodiscard]] const std::string& dir() const { return dir_; }
  [[nodiscard]] std::uint64_t file_limit() const { return file_limit_; }
  // The journals that were open when the server started, newest first.
  [[nodiscard]] const std::vector<FoundJournal>& found_open() const { return found_open_; }
  [[nodiscard]] Retention& retention() { return retention_; }

  // It appears on the disk with its first write.
  FilePtr new_file(std::string_view room);
  static FilePtr existing_file(const FoundJournal& found);
  // Both throw std::runtime_error. After a failed write, a file may end in a part of it until it is cut back.
  void write(const FilePtr& file, std::uint64_t offset, ByteView bytes);
  void cut_back(JournalFile& file, std::uint64_t size);
  // The room goes on in `next`, and `file` is closed once the disk has that.
  void replace(const FilePtr& file, JournalFile& next);
  // Marks a file, and those that it replaced, as never to be resumed.
  void close(const FilePtr& file);
  void release_handle(JournalFile& file);

  void update(Time now);
  // Blocks until the disk has all that was written.
  void flush();
  // From here on, every write fails.
  void unlock() { lock_.reset(); }

  void count_failure() { ++failures_; }
  [[nodiscard]] std::uint64_t failures() const { return failures_; }
  void count_failing(int change) { failing_ += change; }
  // While the disk is late, all journals that wait for it count as failing.
  [[nodiscard]] int failing() const { return std::max(failing_, late_journals_); }
  void warn(std::string text);
  std::vector<std::string> take_warnings();

 private:
  template <class Work>
  void with_handle(JournalFile& file, Work work);
  [[nodiscard]] platform::File open(const JournalFile& file) const;
  void retire(JournalFile& file);
  void collect_syncs();
  void on_synced(const FilePtr& file, const std::string& error);

  std::string dir_;
  std::optional<FolderLock> lock_;
  std::uint64_t file_limit_;
  std::uint64_t spare_handles_;
  std::uint64_t last_number_ = 0;
  std::vector<FoundJournal> found_open_;
  Retention retention_;
  SyncQueue syncs_;
  std::uint64_t failures_ = 0;
  int failing_ = 0;
  int late_journals_ = 0;
  std::vector<std::string> warnings_;
};

}  // namespace netcore::detail
