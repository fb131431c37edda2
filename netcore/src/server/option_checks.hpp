// Whether options can work.
#pragma once

#include <string>
#include <string_view>

#include "netcore/server_options.hpp"

namespace netcore::detail {

// Throws std::invalid_argument.
void check_limits(const Limits& limits);

// These give the cause, or nothing. `what` is "player", "room", "lobby" or "game".
std::string fault_in_name(std::string_view what, std::string_view name, const Limits& limits);
std::string fault_in(const RoomOptions& options);
std::string fault_in_modes(Mode modes, Mode allowed);

}  // namespace netcore::detail
