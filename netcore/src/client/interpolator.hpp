#pragma once

#include <map>
#include <memory>
#include <vector>

#include "client/pose.hpp"
#include "client/prediction_buffer.hpp"
#include "netcore/client_options.hpp"

namespace netcore::detail {

// Makes the world that is drawn: between two ticks, with corrections smoothed. Nothing here feeds back into a feed.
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
    Time drawn_at;
  };

  // One of the two times at which entities are drawn, in this picture and in the last.
  struct Layer {
    PredictionBuffer::Span now;
    PredictionBuffer::Span before;
    const Simulation* preview = nullptr;
  };

  [[nodiscard]] Layer layer(const PredictionBuffer& worlds, double tick, double last_tick, double furthest) const;
  void draw_entity(EntityId id, const Layer& layer);
  bool sample(EntityId id, const PredictionBuffer::Span& span, Pose& pose);
  void absorb_correction(EntityId id, const Layer& layer, Drawn& drawn);
  void anticipate_input(EntityId id, const Layer& layer, Drawn& drawn);

  const LocalSeats* seats_;
  std::unique_ptr<Simulation> shown_;
  std::map<EntityId, Drawn> drawn_;
  Moment moment_;
  Moment last_;
  double ticks_passed_ = 0;
  double fading_ = 0;  // what is left of an offset after this picture

  std::vector<EntityId> parts_;
  Pose pose_;
  Pose other_;
  Pose third_;
  Pose fourth_;
};

}  // namespace netcore::detail
