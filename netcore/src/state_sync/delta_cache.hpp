#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "netcore/detail/simulation.hpp"
#include "state_sync/dead_reckoner.hpp"
#include "state_sync/snapshot_format.hpp"
#include "wire/bits.hpp"
#include "wire/record.hpp"

namespace netcore::detail {

// What a room remembers of the past, to write deltas against it.
//
// A client runs `coast` on what it holds. So the past of a part is a few courses, each from one surprise to the next,
// and all clients whose copy is from the same course need the same delta, which is encoded once a tick. A part that
// keeps its course costs one comparison.
class DeltaCache {
 public:
  // It keeps a reference to the room's world.
  explicit DeltaCache(const Simulation& world);

  // Call after each step. Courses that ended by `oldest_held` are forgotten.
  void update(Tick oldest_held);

  [[nodiscard]] std::span<const EntityId> parts() const { return parts_; }

  struct News {
    Change change = Change::confirmed;
    const BitWriter* bits = nullptr;  // valid until the next `update`
  };
  // How to bring a part up to date for a client whose copy was exact at `held`. Only a surprise after
  // `turns_after` may be told as a turn.
  News news(std::uint32_t index, Tick held, Tick turns_after) {
    return held >= since_[index] ? News{} : news_since_surprise(index, held, turns_after);
  }
  News whole(std::uint32_t index);

 private:
  struct Course {
    Tick from;
    Tick until;  // the tick of the surprise that ended it
    Tick coasted_to;
    Record fields;
    Tick encoded_at;
    bool differs = false;
    BitWriter delta;
  };

  // The latest surprise, if it can be told as one. That is worked out on its own tick, when a feed first asks.
  struct Turn {
    Record before;  // empty once it has been tried
    Tick made_at{-1};
    BitWriter delta;
    Tick encoded_at{-1};
    BitWriter with_age;
  };

  struct Track {
    Turn turn;
    std::size_t past = 0;  // courses in use, oldest first; the others keep their memory for later
    std::vector<Course> courses;
    Tick encoded_at{-1};
    BitWriter whole;
  };

  void follow_parts();
  void note_surprise(std::size_t index, Tick oldest_held);
  News news_since_surprise(std::uint32_t index, Tick held, Tick turns_after);
  bool is_turn(std::uint32_t index);
  News news_of(Turn& turn) const;
  News news_of(Course& course, std::uint32_t index);

  const Simulation* world_;
  std::unique_ptr<Simulation> last_;      // the last tick's world
  std::unique_ptr<Simulation> expected_;  // the same, coasted
  DeadReckoner reckoner_;
  std::vector<EntityId> parts_;
  std::vector<Tick> since_;    // when each part's present course began; every feed reads these, so they lie together
  std::vector<Track> tracks_;  // one for each of `parts_`

  std::vector<EntityId> next_parts_;
  std::vector<Tick> next_since_;
  std::vector<Track> next_tracks_;
  Record truth_;
  Record guess_;
};

}  // namespace netcore::detail
