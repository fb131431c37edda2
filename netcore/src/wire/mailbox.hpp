#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <utility>

namespace netcore::detail {

// What waits for the program to poll it. A program that never does loses the oldest, and no memory.
template <class T, std::size_t capacity = 4096>
class Mailbox {
 public:
  void post(T item) {
    if (items_.size() == capacity) items_.pop_front();
    items_.push_back(std::move(item));
  }

  std::optional<T> take() {
    if (items_.empty()) return std::nullopt;
    std::optional<T> item{std::move(items_.front())};
    items_.pop_front();
    return item;
  }

 private:
  std::deque<T> items_;
};

}  // namespace netcore::detail
