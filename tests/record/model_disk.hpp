// A disk that can be slow, fail, and lose power. It takes the syncs of this program, for the files in one folder.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "netcore/world.hpp"
#include "support/files.hpp"

namespace record_test {

// There can be one at a time. What the folder holds at the start counts as synced.
class ModelDisk {
 public:
  explicit ModelDisk(const std::string& root);
  ModelDisk(const ModelDisk&) = delete;
  ModelDisk& operator=(const ModelDisk&) = delete;
  ~ModelDisk();

  // From `hold` until `release`, a sync on any other thread than the test's blocks.
  void hold();
  // Returns when those threads have ended.
  void release();
  void fail_syncs(bool fail);

  // Fills `into` with what a power cut now would leave: only the names and bytes that were synced. With `dice`, some
  // of the rest is there too, as the kernel writes back what it likes, in any order.
  void cut_power(const std::string& into, netcore::Dice* dice = nullptr);

  [[nodiscard]] int syncs_on_test_thread() const { return syncs_on_test_thread_; }

  // Returns whether it succeeded.
  bool sync(const std::filesystem::path& path);

 private:
  using Inode = std::uint64_t;
  using Names = std::map<std::string, Inode>;
  struct Node {
    std::string pin;  // a second name, which keeps the inode's number from being used again
    bool is_folder = false;
    std::string synced_bytes;
    Names synced_names;
  };

  Inode track(const std::filesystem::path& path);
  Names names_in(const std::filesystem::path& folder);
  void restore(Inode folder, const std::filesystem::path& from, const std::filesystem::path& into, netcore::Dice* dice);

  std::filesystem::path root_;
  test_support::TempDir pins_;
  std::thread::id test_thread_ = std::this_thread::get_id();
  std::ptrdiff_t threads_at_rest_;
  std::mutex mutex_;
  std::condition_variable released_;
  std::map<Inode, Node> nodes_;
  bool held_ = false;
  bool failing_ = false;
  int syncs_on_test_thread_ = 0;
};

}  // namespace record_test
