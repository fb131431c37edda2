#pragma once

#include <vector>

#include "netcore/detail/simulation.hpp"
#include "wire/record.hpp"

namespace netcore::detail {

// An entity whose Fixed and floating-point fields, the ones that can change smoothly, are laid out as plain numbers.
class Pose {
 public:
  void read(const Simulation& world, EntityId id);
  // Puts the entity in `world`, with `numbers` as they are now.
  void write(Simulation& world, EntityId id);

  // False for another kind of entity, whose numbers mean other things.
  [[nodiscard]] bool matches(const Pose& other) const { return kinds_ == other.kinds_; }

  std::vector<double> numbers;

 private:
  Record fields_;
  std::vector<FieldKind> kinds_;
};

}  // namespace netcore::detail
