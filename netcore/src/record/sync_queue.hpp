// Gets journals onto the disk, twice a second, without making the server wait for it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "netcore/types.hpp"
#include "platform/background.hpp"
#include "record/journal_file.hpp"

namespace netcore::detail {

class SyncQueue {
 public:
  struct Result {
    std::shared_ptr<JournalFile> file;
    std::string error;  // empty if the disk has all that was written before the sync began
  };

  explicit SyncQueue(std::string dir) : dir_{std::move(dir)} {}

  // For a file that has been written to. A draft also gets its name.
  void add(const std::shared_ptr<JournalFile>& file);
  // Starts a batch if one is due and the last has been collected.
  void start_if_due(Time now);
  void start();
  // Waits for the batch, if there is one.
  std::vector<Result> collect();

  [[nodiscard]] bool is_running() const { return task_.is_running(); }
  [[nodiscard]] bool has_batch() const { return !task_.is_idle(); }
  [[nodiscard]] int batch_size() const { return static_cast<int>(batch_.size()); }
  // Whether the running batch holds writes that are more than two seconds old, by the real clock.
  [[nodiscard]] bool is_late() const;

 private:
  // The background threads touch these and nothing else.
  struct Job {
    std::string path;
    std::string draft_path;  // empty once it is named
    std::string error;
  };

  static void run(const std::string& dir, std::vector<Job>& jobs);

  std::string dir_;
  std::vector<std::shared_ptr<JournalFile>> waiting_;
  Time waiting_since_;
  bool has_new_draft_ = false;
  std::optional<Time> last_start_;

  std::vector<std::shared_ptr<JournalFile>> batch_;
  Time batch_waiting_since_;
  std::vector<Job> jobs_;
  platform::BackgroundTask task_;  // last, as its destructor waits for what uses the rest
};

}  // namespace netcore::detail
