#pragma once

#include <span>
#include <vector>

#include "state_sync/client_baseline.hpp"
#include "state_sync/snapshot_format.hpp"

namespace netcore::detail {

// Lays a snapshot out in datagrams. It holds only working memory, so all feeds can share one.
class SnapshotWriter {
 public:
  struct Snapshot {
    Tick tick;
    DatagramHeader header;  // what all of its datagrams have in common
    const BitWriter& news;
    std::span<Change> changes;
    const BitWriter& encodings;
  };

  // Notes in each change which datagram it is in. The result is valid until the next call, and empty if something is
  // too large for a datagram of `capacity` bits.
  std::span<const BitWriter> write(const Snapshot& snapshot, std::size_t capacity);

 private:
  void write_changes(std::span<const Change> changes, const BitWriter& encodings);

  std::vector<BitWriter> datagrams_;
  std::vector<const Change*> repeated_;
  BitWriter body_;
  std::uint32_t next_place_ = 0;
  EntityId last_id_;
};

}  // namespace netcore::detail
