#pragma once

#include "rules/bot.hpp"

namespace walk {

/// A bot who looks: now and then it dashes at someone with gems. Else it heads for the nearest gem that is close and in
/// plain view, or wanders as a `Bot` does.
class Chaser {
 public:
  explicit Chaser(std::uint64_t seed) : wanderer_{seed} {}

  /// `world` may be null. Time must not run backward.
  Walk::Input input_at(netcore::Duration elapsed, const World* world, PlayerId player);

 private:
  Bot wanderer_;
  netcore::Presses dash_;
  netcore::Presses wanderers_dash_;
  netcore::Duration next_bump_{};
  Direction course_ = Direction::none;
};

}  // namespace walk
