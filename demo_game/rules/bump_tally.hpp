// Compares a player's picture with the server's verdict.
#pragma once

#include "rules/walk.hpp"

namespace walk {

/// A dash is seen to land when its walker is drawn touching someone ahead, or its bump is shown. It has landed if a
/// bump of it still stands when the next dash could begin.
class BumpTally {
 public:
  /// Call it for each picture.
  void look(const World& view, PlayerId me);
  void note(const netcore::Fired<Walk::Event>& fired, PlayerId me);

  [[nodiscard]] int seen() const { return seen_; }
  [[nodiscard]] int landed() const { return landed_; }

 private:
  int seen_ = 0;
  int landed_ = 0;
  // Of the dash that is not counted yet.
  bool looks_landed_ = false;
  int bumps_ = 0;
  int last_cooldown_ = 0;
};

}  // namespace walk
