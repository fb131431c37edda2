#include "server/request_limiter.hpp"

#include <string>
#include <utility>

#include "server/refusal.hpp"

namespace netcore::detail {

void RequestLimiter::spend(Kind kind, Time now) {
  // A link that stalled delivers a burst.
  constexpr Duration burst = std::chrono::seconds{4};
  // Each is a guess, and costs the server as much as a hundred packets.
  constexpr int room_passwords_per_second = 4;

  const std::array<std::pair<int, const char*>, 4> rates{{{limits_->packets_per_second, "packets"},
                                                          {limits_->commands_per_second, "commands"},
                                                          {limits_->requests_per_second, "requests"},
                                                          {room_passwords_per_second, "room passwords"}}};
  const auto index = static_cast<std::size_t>(kind);
  const auto [per_second, what] = rates.at(index);
  if (allowances_.at(index).allow(now, Duration{std::chrono::seconds{1}} / per_second, burst)) return;
  throw Refusal{Reason::over_limit,
                "this client sent more than " + std::to_string(per_second) + " " + what + " a second"};
}

bool RequestLimiter::may_have_history(Time now) {
  constexpr Duration minute = std::chrono::minutes{1};
  return limits_->history_per_minute > 0 && history_.allow(now, minute / limits_->history_per_minute, minute);
}

}  // namespace netcore::detail
