#pragma once

#include "rules/bot.hpp"

namespace walk {

/// A bot who looks: it heads for the nearest gem that is close and in plain view, and else wanders as a `Bot` does.
class Chaser {
 public:
  explicit Chaser(std::uint64_t seed) : wanderer_{seed} {}

  /// `world` may be null. Time must not run backward.
  Walk::Input input_at(netcore::Duration elapsed, const World* world, PlayerId player);

 private:
  Bot wanderer_;
  netcore::Presses dash_;
  netcore::Presses wanderers_dash_;
};

}  // namespace walk
