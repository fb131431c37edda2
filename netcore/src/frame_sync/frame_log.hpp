#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "netcore/detail/simulation.hpp"
#include "wire/bits.hpp"

namespace netcore::detail {

// A room's frames, packed as they are sent: each is encoded once, however many clients get it.
class FrameLog {
 public:
  // The first frame will be the one after `start`. Past `memory_limit` bytes, the oldest frames go.
  FrameLog(Tick start, std::size_t memory_limit) : start_{start}, newest_{start}, memory_limit_{memory_limit} {}

  void append(const FrameData& frame);
  // The frames after `tick` stay also past the memory limit, until the log holds `most_memory`.
  void keep_after(Tick tick, std::size_t most_memory) { kept_ = {tick, most_memory}; }

  [[nodiscard]] Tick newest() const { return newest_; }
  // Whether it has every frame after this tick.
  [[nodiscard]] bool reaches(Tick tick) const;
  [[nodiscard]] Tick start() const { return start_; }
  [[nodiscard]] bool is_whole() const { return reaches(start_); }
  [[nodiscard]] std::size_t memory() const { return memory_; }

  // These take a tick that the log reaches.
  [[nodiscard]] std::uint64_t bits_after(Tick tick) const;
  [[nodiscard]] std::uint64_t memory_after(Tick tick) const;
  // Writes the frames after `tick` until it has written `enough_bits`, and returns the last one's tick.
  Tick write_after(Tick tick, BitWriter& out, std::size_t enough_bits = SIZE_MAX) const;

 private:
  struct Page {
    Tick before;                      // the tick before its first frame
    std::uint64_t bits_before = 0;    // in all earlier pages
    std::vector<std::uint32_t> ends;  // of each frame, in `bits`
    BitWriter bits;

    [[nodiscard]] std::size_t offset_after(Tick tick) const;
    [[nodiscard]] std::size_t memory() const { return ends.size() * sizeof ends[0] + bits.size() / 8; }
  };

  struct Kept {
    Tick after;
    std::size_t most_memory = 0;
  };

  [[nodiscard]] bool may_drop_oldest_page() const;
  [[nodiscard]] std::deque<Page>::const_iterator page_after(Tick tick) const;

  Tick start_;
  Tick newest_;
  std::size_t memory_limit_;
  Kept kept_;
  std::size_t memory_ = 0;
  std::uint64_t total_bits_ = 0;
  std::deque<Page> pages_;
};

}  // namespace netcore::detail
