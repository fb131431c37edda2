#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "state_sync/dead_reckoner.hpp"
#include "state_sync/delta.hpp"
#include "state_sync/sample_ticks.hpp"

namespace netcore::detail {

// What a room remembers of its past, and this tick's encodings against it.
//
// A client runs `coast` on what it holds. So the past of a part is a few courses, each from one surprise to the next,
// and a part that keeps its course costs one comparison. An encoding is made once a tick, for all who need it.
//
// A part with private fields has a past for each clearance, made of only what that clearance covers. So a change to a
// hidden field is no surprise to others, and sends them nothing.
class DeltaCache {
 public:
  // A range of `bits`, valid until the next `update`.
  struct Encoding {
    Op op = Op::confirmed;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    [[nodiscard]] std::size_t size() const { return end - begin; }
  };

  // It keeps a reference to the room's world.
  explicit DeltaCache(const Simulation& world);

  // Call after each step. The courses that ended by `oldest_sample` are forgotten, but for the last few.
  void update(Tick oldest_sample);

  [[nodiscard]] std::span<const EntityId> parts() const { return parts_; }
  [[nodiscard]] bool has_private_fields(std::uint32_t index) const { return public_since_[index] == always; }
  // When a part last did what coasting does not explain. Without private fields, the clearance must be `everyone`.
  [[nodiscard]] Tick surprised_at(std::uint32_t index, Audience clearance) const {
    return has_private_fields(index) ? pasts_[index][rank_of(clearance)].since : public_since_[index];
  }

  // For a client whose newest sample is from before the last surprise. It cannot coast back before its baseline.
  Encoding change(std::uint32_t index, Audience clearance, const SampleTicks& samples, Tick baseline);
  Encoding whole(std::uint32_t index, Audience clearance);
  [[nodiscard]] const BitWriter& bits() const { return bits_; }

 private:
  static constexpr Tick always{INT64_MAX};
  static constexpr std::uint32_t no_entry = UINT32_MAX;

  struct Course {
    Tick from;
    Tick coasted_to;
    Record fields;
  };

  // The latest surprise, if it can be told as one. That is worked out when a feed first asks.
  struct Turn {
    Record before;  // empty once it has been tried
    Record after;
    bool found = false;
    BitWriter delta;
  };

  struct Past {
    Tick since;                        // when the present course began
    Tick encoded_at{-1};               // the tick for which `entries` holds
    std::uint32_t entries = no_entry;  // the newest of its list in `entries_`
    std::size_t ended = 0;             // courses in use, oldest first; the others keep their memory for later
    std::vector<Course> courses;
    Turn turn;
  };

  struct Entry {
    Op kind;  // what was asked for
    SampleTicks samples;
    Encoding encoding;
    std::uint32_t next;
  };

  void follow_parts();
  void look_for_surprise(std::size_t index, Tick oldest_sample);
  void look_for_private_surprises(std::size_t index, Tick oldest_sample);
  void note_surprise(EntityId id, Past& past, Audience clearance, Tick oldest_sample);

  template <class Encode>
  Encoding cached(Past& past, Op kind, const SampleTicks& samples, Encode encode);
  static Course* course_at(Past& past, Tick tick);
  bool is_turn(Past& past, Audience clearance);
  Samples gather(EntityId id, Past& past, Audience clearance, SampleTicks ticks);
  Op encode_change(EntityId id, Past& past, Audience clearance, const SampleTicks& ticks);
  Op encode_whole(EntityId id, Audience clearance);
  bool encode(EntityId id, Audience clearance, const Samples& samples, StillFields still, BitWriter& out) const;

  const Simulation* world_;
  std::unique_ptr<Simulation> last_;      // the last tick's world
  std::unique_ptr<Simulation> expected_;  // the same, coasted
  DeadReckoner reckoner_;
  std::vector<EntityId> parts_;
  std::vector<std::vector<Past>> pasts_;  // for each of `parts_`: one, or one for each clearance
  std::vector<Tick> public_since_;        // every feed reads these, so they lie together

  BitWriter bits_;
  std::vector<Entry> entries_;

  std::vector<EntityId> next_parts_;
  Record truth_;
  Record guess_;
  BitWriter draft_;
  BitWriter other_draft_;
};

}  // namespace netcore::detail
