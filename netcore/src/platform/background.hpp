// The library's only threads. They wait for the disk, which no system does portably without blocking, and they never
// run a game's code.
#pragma once

#include <cstddef>
#include <functional>
#include <future>

namespace netcore::platform {

// One job at a time, on a thread that ends with it. Destroying it waits for the job.
class BackgroundTask {
 public:
  // Only if it is idle. Where the system has no thread to spare, the job runs in `finish`.
  void start(std::function<void()> job);
  // From `finish` until the next `start`.
  [[nodiscard]] bool is_idle() const { return !result_.valid(); }
  [[nodiscard]] bool is_running() const;
  // Waits for the job, if there is one, and throws what it threw.
  void finish();

 private:
  std::future<void> result_;
};

// Calls `job` with each number below `count`, on up to `threads` threads with the caller's, and waits for all.
void run_in_parallel(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& job);

}  // namespace netcore::platform
