#pragma once

#include <cstdint>
#include <optional>

namespace netcore::detail {

// Counts a client's packets by their sequence numbers, each once.
class Arrivals {
 public:
  // False for a copy, or for one that is far too late.
  bool add(std::uint32_t low_sequence);

  [[nodiscard]] std::uint64_t received() const { return received_; }
  [[nodiscard]] std::uint64_t sent() const { return first_ ? static_cast<std::uint64_t>(newest_ - *first_ + 1) : 0; }

 private:
  std::optional<std::int64_t> first_;
  std::int64_t newest_ = 0;
  std::uint64_t recent_ = 0;  // bit N: the packet N before the newest has arrived
  std::uint64_t received_ = 0;
  int stragglers_ = 0;  // in a row
};

}  // namespace netcore::detail
