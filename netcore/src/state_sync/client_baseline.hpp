#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "state_sync/delta_cache.hpp"
#include "state_sync/interest.hpp"
#include "wire/snapshot_ack.hpp"

namespace netcore::detail {

// One part that a client holds, may hold, or should.
struct Replica {
  EntityId id;
  std::uint32_t index = 0;  // in the room's parts, while it is in sight
  bool in_sight = true;
  bool ever_sent = false;
  Audience clearance = Audience::everyone;
  Audience samples_clearance = Audience::everyone;
  Tick since;  // when it last came into sight, left it, or changed its clearance
  Tick sent_at;
  Tick confirmed_at;  // when a snapshot that was not complete last said that it had not changed
  SampleTicks samples;

  [[nodiscard]] bool is_held() const { return !samples.empty(); }
  // If not, snapshots in flight may have removed it or masked it otherwise, and it must be sent whole.
  [[nodiscard]] bool is_settled() const { return samples.newest() >= since; }
};

// One entry of a snapshot.
struct Change {
  static constexpr std::uint8_t every_datagram = UINT8_MAX;

  Replica* replica = nullptr;
  std::uint32_t place = 0;   // in the baseline
  std::uint32_t length = 1;  // of a confirmed run
  DeltaCache::Encoding encoding;
  bool encoded = false;
  bool chosen = true;
  std::uint8_t datagram = 0;
};

// What one client is known to hold, and what is on its way there. Each part has a baseline of its own, as datagrams are
// lost one by one. ReceivedBaseline is the client's copy: both apply the same acknowledged datagrams in the same order.
class ClientBaseline {
 public:
  // It holds nothing yet.
  explicit ClientBaseline(Tick tick) : tick_{tick} {}

  [[nodiscard]] Tick tick() const { return tick_; }
  [[nodiscard]] std::size_t in_flight() const { return in_flight_; }
  [[nodiscard]] std::span<Replica> replicas() { return replicas_; }

  void prefetch() const;
  // Call on every tick.
  void follow(std::span<const Interest::Sighting> sightings, const Outlook& outlook, const DeltaCache& deltas,
              Tick now);
  // What differs between the client's copy and the world, by id. None is encoded yet.
  void list_changes(const DeltaCache& deltas, std::vector<Change>& changes);
  void encode(Change& change, DeltaCache& deltas) const;

  void note_sent(Tick tick, std::span<const Change> changes, std::size_t datagrams);
  // It is sure to arrive, so it is the baseline at once. The client disregards those still in flight.
  void note_sent_reliably(Tick tick, std::span<const Change> changes);
  // False for an acknowledgement that is old, or of no snapshot.
  bool acknowledge(const SnapshotAck& ack);

 private:
  struct SentPart {
    EntityId id;
    std::uint8_t datagram = 0;
    Audience clearance = Audience::everyone;
    bool removed = false;
  };

  struct SentSnapshot {
    Tick tick;
    std::size_t datagrams = 0;
    std::vector<SentPart> parts;
  };

  void apply(const SentSnapshot& snapshot, DatagramSet arrived);

  Tick tick_;
  std::vector<Replica> replicas_;        // sorted by id
  std::vector<SentSnapshot> snapshots_;  // `in_flight_` of them, oldest first; the others keep their memory for later
  std::size_t in_flight_ = 0;
};

}  // namespace netcore::detail
