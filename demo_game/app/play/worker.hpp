#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <utility>

namespace walk {

/// Repeats a step on a thread of its own, for work that must not wait for the window. It stops when it is destroyed.
class Worker {
 public:
  explicit Worker(std::function<void()> step)
      : outcome_{std::async(std::launch::async, [this, step = std::move(step)] {
          while (!stopping_) step();
        })} {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    stopping_ = true;
    outcome_.wait();
  }

  /// Throws what the step threw, if it has.
  void check() const {
    if (outcome_.wait_for(std::chrono::seconds{0}) == std::future_status::ready) outcome_.get();
  }

 private:
  std::atomic<bool> stopping_ = false;
  std::shared_future<void> outcome_;
};

}  // namespace walk
