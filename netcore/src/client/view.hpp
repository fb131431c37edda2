#pragma once

#include <map>
#include <memory>
#include <vector>

#include "client/pose.hpp"
#include "client/timeline.hpp"

namespace netcore::detail {

// The world as it should be drawn. Nothing here feeds back into a timeline.
//
// A correction, whatever its cause, shows as the last picture no longer being what the timeline says of its moment.
// The difference is added to the entity, and fades.
class View {
 public:
  struct Moment {
    Time now;
    double mine = 0;  // the ticks to draw, with fractions
    double others = 0;
    bool predicted = false;  // whether `mine` is in the predicted present
    Tuning tuning;
  };

  explicit View(const LocalSeats& seats) : seats_{&seats} {}

  // The timeline must have a world.
  const Simulation& draw(Timeline& timeline, const Moment& moment);
  // If this view has been idle, goes on from where another feed's is, so that a switch makes no jump.
  void take_over(const View& other);

 private:
  struct Trace {
    Pose pose;  // in the last picture, without the offsets
    std::vector<double> offsets;
    Time drawn_at;
  };

  // One of the two times at which entities are drawn, in this picture and in the last.
  struct Layer {
    Timeline::Span now;
    Timeline::Span before;
    const Simulation* preview = nullptr;
  };

  [[nodiscard]] Layer layer(const Timeline& timeline, double tick, double last_tick, double furthest) const;
  void draw_entity(EntityId id, const Layer& layer);
  bool sample(EntityId id, const Timeline::Span& span, Pose& pose);
  void absorb_correction(EntityId id, const Layer& layer, Trace& trace);
  void lean_into_input(EntityId id, const Layer& layer, Trace& trace);

  const LocalSeats* seats_;
  std::unique_ptr<Simulation> shown_;
  std::map<EntityId, Trace> traces_;
  Moment moment_;
  Moment last_;
  double ticks_passed_ = 0;
  double fading_ = 0;  // what is left of an offset after this picture

  std::vector<EntityId> parts_;
  Pose pose_;
  Pose other_;
  Pose third_;
};

}  // namespace netcore::detail
