#pragma once

#include <ctime>

#include "netcore/types.hpp"

namespace netcore::platform {

// A signal ends it early.
inline void sleep_for(Duration duration) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(duration);
  const timespec span{static_cast<std::time_t>(seconds.count()), static_cast<long>((duration - seconds).count())};
  nanosleep(&span, nullptr);
}

}  // namespace netcore::platform
