#pragma once

#include <map>
#include <memory>
#include <vector>

#include "client/pose_sampler.hpp"
#include "netcore/client_options.hpp"

namespace netcore::detail {

// Makes the world that is drawn: between two ticks, with corrections smoothed. Nothing here feeds back into a feed.
//
// Each entity is drawn in the predicted present or in the confirmed past. When it passes from one to the other, its own
// clock runs fast or slow until it is there.
//
// To find a correction, it samples the last picture's moment again. What differs from that picture is added to the
// entity as an offset, which fades.
class Interpolator {
 public:
  struct Moment {
    Time now;
    double mine = 0;  // the ticks to draw, with fractions
    double others = 0;
    bool predicted = false;  // whether `mine` is in the predicted present
    Tuning tuning;
  };

  explicit Interpolator(const LocalSeats& seats) : seats_{&seats} {}

  // The buffer must have a world.
  const Simulation& draw(PredictionBuffer& worlds, const Moment& moment);
  // If this one has been idle, goes on from where another feed's is, so that a switch makes no jump.
  void take_over(const Interpolator& other);

 private:
  struct Drawn {
    Pose pose;  // in the last picture, without the offsets
    Pose::Offset offsets;
    Pace pace;
    bool in_present = false;
    double lead = 0;    // in ticks, over the layer that it is passing to
    bool gone = false;  // from the picture, while the past still has it
    Time drawn_at;
  };

  // A time at which entities are drawn, in this picture and in the last.
  struct Layer {
    double tick = 0;
    double last_tick = 0;
    PredictionBuffer::Span now;
    PredictionBuffer::Span before;
  };

  [[nodiscard]] Layer layer_at(double tick, double last_tick) const;
  [[nodiscard]] Layer layer_of_clock(double tick, double last_tick, double furthest) const;
  void set_layers();
  [[nodiscard]] bool belongs_in_present(const Simulation& world, EntityId id) const;
  bool is_taken_by_me(EntityId id);
  bool draw_departing(EntityId id);
  bool draw_entity(EntityId id, bool in_present);
  Layer ease(Drawn& drawn, bool in_present) const;

  const LocalSeats* seats_;
  std::unique_ptr<Simulation> shown_;
  std::map<EntityId, Drawn> drawn_;
  Moment moment_;
  Moment last_;
  PoseSampler sampler_;

  // Of the picture that is being made.
  const PredictionBuffer* worlds_ = nullptr;
  Layer past_;
  Layer present_;
  double ticks_passed_ = 0;
  double fading_ = 0;  // what is left of an offset after it
  bool anticipates_ = false;
  std::vector<Presence> owned_;  // of the players' entities, once asked for

  std::vector<EntityId> parts_;
  Pose pose_;
};

}  // namespace netcore::detail
