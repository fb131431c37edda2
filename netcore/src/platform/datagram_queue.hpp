#pragma once

#include <chrono>
#include <deque>
#include <utility>

#include "netcore/types.hpp"

namespace netcore::platform {

/// Datagrams that wait for a stream to take them. Old ones are dropped, as a router would drop them: a live packet is
/// out of date by then, and ENet resends a reliable one.
class DatagramQueue {
 public:
  static constexpr Duration max_age = std::chrono::milliseconds{100};
  static constexpr std::size_t max_bytes = std::size_t{256} << 10U;  ///< Twice ENet's window.

  void push(ByteView datagram, Time now) {
    entries_.push_back({now, Bytes(datagram.begin(), datagram.end())});
    bytes_ += datagram.size();
    while (bytes_ > max_bytes) pop();
  }

  void drop_stale(Time now) {
    while (!empty() && now - entries_.front().queued > max_age) pop();
  }

  [[nodiscard]] bool empty() const { return entries_.empty(); }

  /// The oldest. There must be one.
  Bytes pop() {
    Bytes datagram = std::move(entries_.front().datagram);
    entries_.pop_front();
    bytes_ -= datagram.size();
    return datagram;
  }

 private:
  struct Entry {
    Time queued;
    Bytes datagram;
  };

  std::deque<Entry> entries_;
  std::size_t bytes_ = 0;
};

}  // namespace netcore::platform
