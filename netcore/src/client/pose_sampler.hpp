#pragma once

#include <memory>

#include "client/pace.hpp"
#include "client/pose.hpp"
#include "client/prediction_buffer.hpp"

namespace netcore::detail {

// Finds an entity's pose between two ticks, and the way between two of its poses. Both follow the game's `blend` if it
// has one. Nothing is blended across a teleport, and a field that changes far faster than its pace changes at once.
class PoseSampler {
 public:
  using Span = PredictionBuffer::Span;

  // Call before each picture. The other functions may overwrite the entity that they are asked about in `picture`.
  void begin(PredictionBuffer& worlds, Simulation& picture);

  // False if neither world has the entity.
  bool sample(EntityId id, const Span& span, Pace& pace, Pose& pose);
  // Whether the last `sample` held the entity still, as it is about to jump.
  [[nodiscard]] bool awaits_jump() const { return awaits_jump_; }
  // Adds the way from the pose that is right to the one that was drawn, unless it is too far to smooth.
  void add_correction(EntityId id, const Pose& right, const Pose& drawn, Pace& pace, Pose::Offset& offset);
  // Adds a share of the change in speed that the tick after `span` will bring.
  void add_acceleration(EntityId id, const Span& span, double share, const Pace& pace, Pose::Offset& offset);
  // Puts the entity in the picture.
  void draw(EntityId id, Pose& pose, const Pose::Offset& offset);

 private:
  const Simulation& preview();
  [[nodiscard]] Span span_before(const Span& span) const;
  Span span_after(const Span& span);
  void measure_speeds(EntityId id, const Span& span, const Pose& like, Pose::Offset& speeds);
  void learn_pace(EntityId id, const Span& span, const Pose& like, Pace& pace);
  void skip_jumps(EntityId id, const Span& span, Pace& pace, const Pose& to, Pose& from);
  void add_way(EntityId id, const Pose& from, const Pose& to, double share, Pose::Offset& offset);
  [[nodiscard]] bool is_too_far(double way, double reach) const;

  PredictionBuffer* worlds_ = nullptr;
  Simulation* picture_ = nullptr;
  const Simulation* preview_ = nullptr;  // once made for this picture
  bool awaits_jump_ = false;
  std::unique_ptr<Simulation> bench_;  // holds the second argument of the game's `blend`

  Pose from_;
  Pose to_;
  Pose next_;
  Pose scratch_;
  Pose other_scratch_;
  Pose::Offset speeds_;
  Pose::Offset earlier_speeds_;
  Pose::Offset other_speeds_;
  Pose::Offset old_offset_;
};

}  // namespace netcore::detail
