#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "client/local_seats.hpp"
#include "client/pose.hpp"

namespace netcore::detail {

// Moves other players' entities on in the state feed's prediction. Their inputs are unknown there, so `step` would move
// them as if their players had let go.
class Extrapolator {
 public:
  explicit Extrapolator(const LocalSeats& seats) : seats_{&seats} {}

  // Chooses a course for each, from the last confirmed worlds. The older two may be null.
  void study(const Simulation* oldest, const Simulation* older, const Simulation& newest);
  // `world` has just been stepped from `before`.
  void move_on(const Simulation& before, Simulation& world);

 private:
  enum class Course : std::uint8_t { hold, coast, drift };

  struct Other {
    EntityId id;
    Course course = Course::hold;
    Pose::Offset speed;  // of one that drifts, per tick
  };

  void find_others(const Simulation& world);
  void leave_to_step(const Simulation& older, const Simulation& newest);
  void find_drift(const Simulation& oldest, const Simulation& older, const Simulation& newest, Other& other);
  void drift(const Other& other, const Simulation& before, Simulation& world);
  bool is_same(EntityId id, const Simulation& one, const Simulation& other);

  const LocalSeats* seats_;
  std::vector<Other> others_;
  std::unique_ptr<Simulation> trial_;

  std::vector<EntityId> parts_;
  Record fields_;
  Record other_fields_;
  Pose pose_;
  Pose older_pose_;
  Pose oldest_pose_;
  Pose::Offset older_speed_;
};

}  // namespace netcore::detail
