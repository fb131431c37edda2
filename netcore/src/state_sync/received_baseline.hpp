#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "state_sync/bandwidth_profiler.hpp"
#include "state_sync/snapshot_format.hpp"

namespace netcore::detail {

// What one snapshot's datagrams said about parts.
struct PartUpdates {
  struct Update {
    EntityId id;
    Op op = Op::whole;
    Audience clearance = Audience::everyone;
    std::size_t begin = 0;  // in `fields`
    std::size_t end = 0;
  };

  std::vector<Update> updates;
  Record fields;

  // By id, leaving one for each: datagrams come in any order, and repeat the viewer's own parts.
  void sort();
  [[nodiscard]] Fields fields_of(const Update& update) const {
    return Fields{fields}.subspan(update.begin, update.end - update.begin);
  }
};

// What the server knows this client to hold, which is what it codes against. ClientBaseline is the server's copy.
class ReceivedBaseline {
 public:
  ReceivedBaseline(const Simulation& world, BandwidthProfiler& profiler) : reckoner_{world}, profiler_{&profiler} {}

  [[nodiscard]] Tick tick() const { return tick_; }
  [[nodiscard]] std::size_t size() const { return parts_.size(); }
  [[nodiscard]] EntityId id_at(std::size_t place) const { return parts_[place].id; }

  // The updates must be sorted.
  void apply(Tick tick, const PartUpdates& snapshot);

  // Appends the changes in a datagram of this tick, and the places that it confirms. Ticks must not go back from one
  // call to the next. Throws DecodeError.
  void read_changes(BitReader& in, Tick tick, PartUpdates& out, std::vector<PlaceRange>& confirmed);

 private:
  struct Sample {
    Tick tick;
    Tick coasted_to;
    Record fields;
  };

  struct Part {
    EntityId id;
    Audience clearance = Audience::everyone;
    std::size_t count = 0;
    std::array<Sample, max_samples> samples;  // newest first; that one is never coasted past the baseline's tick
  };

  void coast(const Part& part, Sample& sample, Tick tick);
  const Record& newest_at(const Part& part, Tick tick);
  void read_whole(BitReader& in, EntityId id, Op op, PartUpdates& out);
  void read_delta(BitReader& in, Part& part, Op op, Tick tick, PartUpdates& out);
  void read_turn(BitReader& in, const Part& part, Tick tick, PartUpdates& out);

  DeadReckoner reckoner_;
  BandwidthProfiler* profiler_;
  Tick tick_;
  std::vector<Part> parts_;  // sorted by id
  std::size_t next_to_coast_ = 0;
  Sample newest_;
  Record turned_;
};

}  // namespace netcore::detail
