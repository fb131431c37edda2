// Messages of any size, cut into pieces that each fit a datagram, so that they can be paced.
#pragma once

#include <optional>

#include "netcore/room.hpp"

namespace netcore::detail {

// A keyframe or a snapshot of the largest world, with room for what surrounds it.
inline constexpr std::size_t max_bulk_size = max_world_size + (1 << 20);

class BulkCutter {
 public:
  [[nodiscard]] bool idle() const { return message_.empty(); }
  // Abandons the message before it, if any of that is left.
  void start(Bytes message);
  Bytes next_piece();

 private:
  Bytes message_;
  std::size_t sent_ = 0;
};

class BulkJoiner {
 public:
  // The whole message, once this is its last piece. Throws DecodeError.
  std::optional<Bytes> add(ByteView piece);

 private:
  Bytes message_;
};

}  // namespace netcore::detail
