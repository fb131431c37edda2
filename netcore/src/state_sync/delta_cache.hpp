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
  Encoding change(std::uint32_t index, Audience clearance, const SampleTicks& samples, Tick baseline) {
    const Entry* entry = find(index, clearance, samples, baseline);
    return entry ? entry->encoding : add_change(index, clearance, samples, baseline);
  }
  Encoding whole(std::uint32_t index, Audience clearance) {
    const Entry* entry = find(index, clearance, {}, {});
    return entry ? entry->encoding : add_whole(index, clearance);
  }
  [[nodiscard]] const BitWriter& bits() const { return bits_; }

 private:
  static constexpr Tick always{INT64_MAX};
  static constexpr std::uint32_t no_entry = UINT32_MAX;

  struct Course {
    Tick from;
    Tick until;
    Tick coasted_to;
    bool restless = false;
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
    Tick since;                    // when the present course began
    Tick previous_since = always;  // and the one before it
    int short_courses = 0;         // in a row, up to the present one
    std::size_t ended = 0;         // courses in use, oldest first; the others keep their memory for later
    std::vector<Course> courses;
    Turn turn;
  };

  // An encoding, and the clients that it is right for: those that hold just these samples, or whose newest is in a
  // span.
  struct Entry {
    Tick from;
    Tick until;
    SampleTicks samples;
    Audience clearance = Audience::everyone;
    Encoding encoding;
    std::uint32_t next = no_entry;
  };

  [[nodiscard]] const Entry* find(std::uint32_t index, Audience clearance, const SampleTicks& held,
                                  Tick baseline) const {
    // Clients on thin links all differ, and searching through all of theirs would cost more than encoding.
    int tries = 24;
    for (std::uint32_t at = newest_entry_[index]; at != no_entry && tries-- > 0; at = entries_[at].next) {
      const Entry& entry = entries_[at];
      const bool fits = entry.samples == held || (held.newest() >= entry.from && held.newest() < entry.until);
      const bool reaches = entry.encoding.op != Op::turn || entry.until > baseline;
      if (fits && reaches && entry.clearance == clearance) return &entry;
    }
    return nullptr;
  }

  void follow_parts();
  void look_for_surprise(std::size_t index, Tick oldest_sample);
  void look_for_private_surprises(std::size_t index, Tick oldest_sample);
  void note_surprise(EntityId id, Past& past, Audience clearance, Tick oldest_sample);

  Encoding add_whole(std::uint32_t index, Audience clearance);
  Encoding add_change(std::uint32_t index, Audience clearance, const SampleTicks& samples, Tick baseline);
  Encoding add(std::uint32_t index, Entry entry, Op op);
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
  std::vector<std::uint32_t> newest_entry_;  // of each part's list

  std::vector<EntityId> next_parts_;
  Record truth_;
  Record guess_;
  BitWriter draft_;
  BitWriter other_draft_;
};

}  // namespace netcore::detail
