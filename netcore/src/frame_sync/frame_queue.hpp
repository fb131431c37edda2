#pragma once

#include <cstdint>
#include <deque>

#include "netcore/detail/simulation.hpp"
#include "wire/bits.hpp"

namespace netcore::detail {

// The client's side of the frame feed: frames that have arrived and wait to be stepped, each once and in order.
// They stay packed, so an hour of history costs what it cost on the wire.
class FrameQueue {
 public:
  struct Arrival {
    std::int64_t frames = 0;
    std::int64_t repeated = 0;
  };

  // Empties the queue. The next frame is the one after `tick`.
  void restart(Tick tick);

  // Both take the frames that come next in line, and skip those that it has, or that lie beyond a gap.
  // They throw DecodeError and then change nothing.
  Arrival read_live(BitReader& in, Tick newest);
  Arrival read(BitReader& in, Tick first, std::int64_t count);

  [[nodiscard]] Tick received() const { return received_; }
  [[nodiscard]] std::int64_t waiting() const { return waiting_; }
  // Valid until the next call.
  const FrameData& pop();

 private:
  struct Run {
    BitWriter bits;
    std::size_t popped = 0;
  };

  Tick received_;
  std::int64_t waiting_ = 0;
  std::size_t waiting_bits_ = 0;
  std::deque<Run> runs_;
  FrameData frame_;
  FrameData checked_;
};

// Passes over the frames of a live packet that is of no use.
void skip_live_frames(BitReader& in);

}  // namespace netcore::detail
