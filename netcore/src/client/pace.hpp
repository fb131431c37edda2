#pragma once

#include <cstddef>
#include <vector>

namespace netcore::detail {

// The fastest that each number of one entity's pose has been seen to move steadily, per tick. It tells motion from a
// jump, such as a respawn or a loss of health, without knowing the game's units.
class Pace {
 public:
  // Forgets all, if that is another number of them.
  void fit(std::size_t numbers);
  // For a speed that the number has kept up for several ticks.
  void note(std::size_t number, double speed);

  [[nodiscard]] double of(std::size_t number) const { return speeds_[number]; }
  // How far it can go in this many ticks.
  [[nodiscard]] double reach(std::size_t number, double ticks) const;

 private:
  std::vector<double> speeds_;
};

}  // namespace netcore::detail
