// Sleeping, to within about a millisecond. On POSIX a signal ends it early.
#pragma once

#include <algorithm>
#include <chrono>

#include "netcore/socket.hpp"

namespace netcore::platform {

void sleep_for(Duration duration);
void wait_for(const WaitSet& set);

/// A timeout for the calls that take no finer one. It is rounded up, or the last millisecond would be spent spinning.
inline int whole_milliseconds(Duration limit) {
  constexpr Duration longest = std::chrono::hours{24};
  return static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(std::clamp(limit, {}, longest)).count());
}

}  // namespace netcore::platform
