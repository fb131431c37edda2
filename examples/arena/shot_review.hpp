// Two close-ups of my last rifle shot: what I saw when I fired, and what the server judged.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "arena/arena.hpp"

namespace arena {

class ShotReview {
 public:
  void note_shot(const World& view, const Fighter& me, Vec2 aim);
  void note_verdict(const Verdict& verdict);
  /// In the current Dear ImGui window.
  void draw() const;

 private:
  struct Picture {
    Vec2 muzzle;
    Vec2 aim;
    std::map<PlayerId, Vec2> fighters;
  };

  std::deque<Picture> unjudged_;
  Picture seen_;
  std::optional<Verdict> verdict_;
};

}  // namespace arena
