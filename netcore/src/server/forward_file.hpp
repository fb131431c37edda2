// Where rooms went, for a server that starts again right after a drain. Without it, the first newcomer would open a
// rival of the room that is about to come back.
#pragma once

#include <map>
#include <string>

#include "wire/messages.hpp"

namespace netcore::detail {

using Forwards = std::map<std::string, ServerPlace>;  // by "LOBBY/ROOM"

// Throws std::system_error.
void save_forwards(const std::string& data_dir, const Forwards& forwards);
// Removes the file. Empty if there is none, if it is over a minute old, or if it cannot be read.
Forwards take_forwards(const std::string& data_dir);

}  // namespace netcore::detail
