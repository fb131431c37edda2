#include "rules/bot.hpp"

#include <chrono>

namespace walk {
namespace {

using std::chrono::milliseconds;

milliseconds until_next_turn(netcore::Dice& dice) { return milliseconds{dice.between(100, 900)}; }
milliseconds until_next_dash(netcore::Dice& dice) { return milliseconds{dice.between(2000, 4000)}; }

}  // namespace

Bot::Bot(std::uint64_t seed)
    : turn_dice_{netcore::Dice{seed}.keyed(1)},
      dash_dice_{netcore::Dice{seed}.keyed(2)},
      next_dash_{until_next_dash(dash_dice_)} {}

const Walk::Input& Bot::input_at(netcore::Duration elapsed) {
  for (; next_turn_ <= elapsed; next_turn_ += until_next_turn(turn_dice_)) {
    input_.move = static_cast<Direction>(turn_dice_.between(0, static_cast<int>(Direction::north_east)));
  }
  for (; next_dash_ <= elapsed; next_dash_ += until_next_dash(dash_dice_)) input_.dash.press();
  return input_;
}

const Walk::Input& Bot::input_at(netcore::Tick tick, int tick_rate) {
  return input_at(netcore::Duration{std::chrono::seconds{tick.value}} / tick_rate);
}

}  // namespace walk
