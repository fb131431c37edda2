// What the server reports, as log lines that no client can turn into a flood.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>

#include "netcore/server_event.hpp"
#include "netcore/server_stats.hpp"
#include "server_app/log.hpp"

namespace netcore::server_app {

class EventLog {
 public:
  /// Each kind of event has an allowance of lines for a period. What is past it is only counted.
  static constexpr std::chrono::seconds period{10};
  static constexpr std::uint64_t info_lines = 1000;
  static constexpr std::uint64_t warning_lines = 50;

  explicit EventLog(const Log& log) : log_{log} {}

  void write(const ServerEvent& event);
  /// Call it about once a second. Late ticks get a line at once, then one a period for as long as they last.
  void review(const ServerStats& stats, Time now);
  /// Says how many events were left out, and renews the allowances.
  void end_period();

 private:
  void review_ticks(const ServerStats& stats, Time now);

  const Log& log_;
  std::map<ServerEvent::Kind, std::uint64_t> events_;
  Time period_end_;

  std::uint64_t ticks_reviewed_ = 0;
  std::uint64_t late_ticks_reviewed_ = 0;
  bool running_late_ = false;
  Time next_tick_review_;
};

}  // namespace netcore::server_app
