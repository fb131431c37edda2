#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "netcore/detail/simulation.hpp"
#include "wire/bits.hpp"
#include "wire/record.hpp"

namespace netcore::detail {

// What a room remembers of the past, to write deltas against it.
//
// A client runs `coast` on what it holds. So the past of a part is a few courses, each from one surprise to the next,
// and all clients whose copy is from the same course need the same delta, which is encoded once a tick. A part that
// keeps its course costs one comparison.
class Tracks {
 public:
  // It keeps a reference to the room's world.
  explicit Tracks(const Simulation& world);

  // Call after each step. Courses that ended by `oldest_held` are forgotten.
  void update(Tick oldest_held);

  [[nodiscard]] std::span<const EntityId> parts() const { return parts_; }

  // How to bring a part up to date for a client whose copy was exact at `held`.
  struct News {
    const BitWriter* bits = nullptr;  // null if coasting is enough; valid until the next `update`
    bool whole = false;               // not a delta: the past is forgotten
  };
  News news(std::uint32_t index, Tick held) {
    return held >= tracks_[index].since ? News{} : news_since_surprise(index, held);
  }
  const BitWriter& whole(std::uint32_t index);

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

  struct Track {
    Tick since;            // when its present course began
    std::size_t past = 0;  // courses in use, oldest first; the others keep their memory for later
    std::vector<Course> courses;
    Tick encoded_at{-1};
    BitWriter whole;
  };

  void follow_parts();
  void note_surprise(Track& track, Tick oldest_held);
  News news_since_surprise(std::uint32_t index, Tick held);
  void coast(Course& course, EntityId id);

  const Simulation* world_;
  std::unique_ptr<Simulation> expected_;  // the last tick's world, coasted
  std::unique_ptr<Simulation> bench_;     // holds one entity, while a course is coasted
  std::vector<EntityId> parts_;
  std::vector<Track> tracks_;  // one for each of `parts_`

  std::vector<EntityId> next_parts_;
  std::vector<Track> next_tracks_;
  Record truth_;
  Record guess_;
};

}  // namespace netcore::detail
