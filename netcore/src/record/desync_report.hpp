// What a client leaves behind for the game's author after a desync.
#pragma once

#include <span>
#include <string>

#include "netcore/desync.hpp"
#include "netcore/detail/simulation.hpp"
#include "wire/room_info.hpp"

namespace netcore::detail {

// Writes a text with both worlds, and beside it a replay from `last_good` whose `verify` fails as the client did.
// `theirs` is the server's world at the tick of `ours`, if it is known. Makes `dir` if need be, replaces no file, and
// returns the text's path. Throws std::runtime_error with the cause.
std::string write_desync_report(const std::string& dir, const RoomInfo& room, const Simulation& last_good,
                                std::span<const FrameData> frames_since, const Simulation& ours,
                                const Simulation* theirs, std::span<const Difference> differences);

}  // namespace netcore::detail
