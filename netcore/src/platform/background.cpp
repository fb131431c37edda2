#include "platform/background.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <utility>
#include <vector>

namespace netcore::platform {

void BackgroundTask::start(std::function<void()> job) { result_ = std::async(std::move(job)); }

bool BackgroundTask::is_running() const {
  return !is_idle() && result_.wait_for(std::chrono::seconds{0}) == std::future_status::timeout;
}

void BackgroundTask::finish() {
  if (!is_idle()) result_.get();
}

void run_in_parallel(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t index = next++; index < count; index = next++) job(index);
  };
  std::vector<BackgroundTask> others(std::max<std::size_t>(std::min(count, threads), 1) - 1);
  for (BackgroundTask& other : others) other.start(work);
  work();
  for (BackgroundTask& other : others) other.finish();
}

}  // namespace netcore::platform
