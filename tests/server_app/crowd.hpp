// Honest players, for the tests that put a server through hard times.
#pragma once

#include <chrono>
#include <cstdint>
#include <fstream>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "support/programs.hpp"

namespace server_app {

/// NETCORE_FULL_RUN=1 runs those tests at full size, and holds them to their figures. Use a quiet machine.
bool is_full_run();

/// A walk-bots process whose trace is checked as it grows: all bots agree on each walker at each tick, and no bot's
/// confirmed tick ever goes back.
class Crowd {
 public:
  using Clock = std::chrono::system_clock;

  Crowd(const std::string& address, int rooms, int per_room);

  /// Waits until every bot has confirmed three more ticks after `since`, and returns how long the last of them took.
  std::chrono::milliseconds wait_for_progress(Clock::time_point since);
  /// Stops the bots, checks that each kept its walker and never desynced, and returns their summary.
  std::map<std::string, std::string> finish();

  [[nodiscard]] std::uint64_t positions_compared() const { return compared_; }
  [[nodiscard]] std::chrono::milliseconds longest_pause() const { return longest_pause_; }

 private:
  struct Bot {
    std::map<std::string, std::int64_t> ticks;  // By feed.
    std::vector<Clock::time_point> moments;     // Of its frame feed's lines.
  };

  void read_trace();
  void read_line(const std::string& line);

  std::size_t size_;
  test_support::TempDir folder_;
  std::ifstream trace_;
  test_support::Process process_;

  std::string unfinished_line_;
  std::map<std::pair<std::string, std::int64_t>, Bot> bots_;  // By room and player.
  // By room, tick and player.
  std::map<std::tuple<std::string, std::int64_t, std::int64_t>, std::pair<std::int64_t, std::int64_t>> positions_;
  std::uint64_t compared_ = 0;
  std::chrono::milliseconds longest_pause_{};
};

}  // namespace server_app
