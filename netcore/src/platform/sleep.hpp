#pragma once

#include <thread>

#include "netcore/types.hpp"

namespace netcore::platform {

inline void sleep_for(Duration duration) { std::this_thread::sleep_for(duration); }

}  // namespace netcore::platform
