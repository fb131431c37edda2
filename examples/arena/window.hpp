// Arena on screen, in circles and squares, with netcore's overlay beside it.
#pragma once

#include <functional>

#include "arena/arena.hpp"

namespace arena {

/// Plays until the window is closed. `each_picture` runs whatever else lives in this process.
/// Throws std::runtime_error if there is no display, or if the client is put out before the match is over.
void play_in_window(Client& client, const std::function<void()>& each_picture);

}  // namespace arena
