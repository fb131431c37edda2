#pragma once

#include <cstdint>
#include <vector>

#include "wire/bits.hpp"

namespace netcore::detail {

// A bit for each datagram of a snapshot.
using DatagramSet = std::uint64_t;
inline constexpr DatagramSet all_datagrams = UINT64_MAX;

// What a client has of the snapshots since its baseline. It names only the exceptions, so on a sound link it does not
// grow with the round trip, and each one repeats all that a lost one said.
struct SnapshotAck {
  // Ticks of which nothing arrived, or one tick of which a part did.
  struct Gap {
    Tick first;
    Tick last;
    DatagramSet arrived = 0;
  };
  static constexpr std::size_t max_gaps = 32;

  Tick through;
  std::vector<Gap> gaps;  // oldest first

  [[nodiscard]] DatagramSet arrived(Tick tick) const;
};

// All but `through`.
void write_gaps(BitWriter& out, const SnapshotAck& ack);
// Throws DecodeError.
void read_gaps(BitReader& in, SnapshotAck& ack);

}  // namespace netcore::detail
