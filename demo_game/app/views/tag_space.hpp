#pragma once

#include <optional>
#include <vector>

#include "app/views/theme.hpp"

namespace walk {

/// Gives each name tag of one picture a place where it is whole, and covers no other.
class TagSpace {
 public:
  explicit TagSpace(const Rect& area) : area_{area} {}

  /// The wanted place, moved into the area and up to two rows higher. None in a crowd.
  std::optional<Rect> claim(const Rect& wanted);

 private:
  Rect area_;
  std::vector<Rect> taken_;
};

}  // namespace walk
