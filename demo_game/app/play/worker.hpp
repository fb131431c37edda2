#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <utility>

#include "app/platform/host.hpp"

namespace walk {

/// Repeats a step on a thread of its own, for work that must not wait for the window. It stops when it is destroyed.
/// A page has no threads, so there each `check` takes one step.
class Worker {
 public:
  explicit Worker(std::function<void()> step)
      : step_{std::move(step)}, outcome_{std::async(in_browser ? std::launch::deferred : std::launch::async, [this] {
          while (!stopping_) step_();
        })} {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    stopping_ = true;
    outcome_.wait();
  }

  /// Throws what the step threw, if it has.
  void check() const {
    if (in_browser) step_();
    if (outcome_.wait_for(std::chrono::seconds{0}) == std::future_status::ready) outcome_.get();
  }

 private:
  std::atomic<bool> stopping_ = false;
  std::function<void()> step_;
  std::shared_future<void> outcome_;
};

}  // namespace walk
