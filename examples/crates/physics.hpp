#pragma once

#include <box2d/box2d.h>

#include <functional>
#include <map>

#include "crates/crates.hpp"

namespace crates {

/// A Box2D world with a body for each entity. It cannot be copied, and is never sent.
class Physics {
 public:
  using Filter = std::function<bool(const Body&)>;

  /// It takes in the entities that pass the filter, now and as they spawn.
  explicit Physics(
      const World& world, Filter filter = [](const Body&) { return true; });

  /// Moves the bodies one tick on, and writes them into their entities.
  void step(World& world, const Frame& frame);
  [[nodiscard]] bool has(EntityId id) const { return bodies_.contains(id); }

 private:
  void follow(const World& world);
  b2Body* make_body(const Body& entity);

  Filter filter_;
  b2World box2d_{{0, 0}};
  std::map<EntityId, b2Body*> bodies_;
};

}  // namespace crates
