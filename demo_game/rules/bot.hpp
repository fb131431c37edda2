#pragma once

#include <cstdint>

#include "netcore/dice.hpp"
#include "netcore/types.hpp"
#include "rules/walk.hpp"

namespace walk {

/// A player who never looks: picks one of eight directions or stands still twice a second on average, and dashes
/// about every three seconds. Its choices follow from its seed alone, however often it is asked.
class Bot {
 public:
  explicit Bot(std::uint64_t seed);

  /// What it holds that long after it began to play. Time must not run backward.
  const Walk::Input& input_at(netcore::Duration elapsed);
  const Walk::Input& input_at(netcore::Tick tick, int tick_rate);

 private:
  netcore::Dice turn_dice_;
  netcore::Dice dash_dice_;
  netcore::Duration next_turn_{};
  netcore::Duration next_dash_;
  Walk::Input input_;
};

}  // namespace walk
