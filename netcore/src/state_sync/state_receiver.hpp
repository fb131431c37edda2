#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "netcore/detail/simulation.hpp"
#include "state_sync/dead_reckoner.hpp"
#include "wire/bits.hpp"
#include "wire/record.hpp"

namespace netcore::detail {

// The client's side of the state feed. snapshot_format.hpp has what it reads.
class StateReceiver {
 public:
  struct Event {
    Tick tick;
    Bytes payload;
  };

  // `blank` is a world of the room with nothing in it.
  explicit StateReceiver(std::unique_ptr<Simulation> blank) : blank_{std::move(blank)}, reckoner_{*blank_} {}

  // False for a snapshot that is old, or whose baseline has not arrived. Throws DecodeError and then changes nothing.
  bool read(BitReader& in, Tick tick);

  // Null until the base has arrived.
  [[nodiscard]] const Simulation* world() const;
  [[nodiscard]] bool is_stale(EntityId id) const;
  [[nodiscard]] std::size_t buffered() const { return snapshots_.size(); }

  // Of the snapshot that was read last. A base is its own baseline.
  [[nodiscard]] Tick baseline() const { return baseline_; }
  [[nodiscard]] std::span<const Event> new_events() const { return events_; }
  [[nodiscard]] Tick events_through() const { return events_through_; }

 private:
  struct Draft {
    const Simulation* baseline = nullptr;
    std::unique_ptr<Simulation> world;
    std::vector<Event> events;
    Tick events_through;
    bool partial = false;
    bool keeps_newer = false;    // entities that only newer snapshots than the baseline brought
    std::vector<EntityId> gone;  // these two are filled in only if it is partial
    std::vector<EntityId> exact;
  };

  std::unique_ptr<Simulation> copy_of(const Simulation& world);
  void read_news(BitReader& in, Draft& draft) const;
  void read_parts(BitReader& in, Draft& draft);
  void read_turn(BitReader& in, Draft& draft, EntityId id);
  void merge_with_newest(Draft& draft);
  void commit(Draft draft, Tick baseline);

  std::unique_ptr<Simulation> blank_;
  DeadReckoner reckoner_;
  std::deque<std::unique_ptr<Simulation>> snapshots_;  // from the newest baseline on, as the server believes them
  std::unique_ptr<Simulation> merged_;                 // the freshest of everything, while snapshots are partial
  std::vector<EntityId> exact_;
  Tick baseline_;
  std::vector<Event> events_;
  Tick events_through_;

  std::unique_ptr<Simulation> spare_;
  std::vector<EntityId> parts_;
  Record fields_;
};

}  // namespace netcore::detail
