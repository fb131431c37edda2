#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <thread>
#include <utility>

namespace walk {

/// Repeats a step on a thread of its own, for work that must not wait for the window. It stops when it is destroyed.
class Worker {
 public:
  explicit Worker(std::function<void()> step) {
    std::packaged_task<void(std::stop_token)> loop{[step = std::move(step)](const std::stop_token& stop) {
      while (!stop.stop_requested()) step();
    }};
    outcome_ = loop.get_future();
    thread_ = std::jthread{std::move(loop)};
  }

  /// Throws what the step threw, if it has.
  void check() const {
    if (outcome_.wait_for(std::chrono::seconds{0}) == std::future_status::ready) outcome_.get();
  }

 private:
  std::shared_future<void> outcome_;
  std::jthread thread_;
};

}  // namespace walk
