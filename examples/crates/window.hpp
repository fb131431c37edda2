#pragma once

#include <functional>

#include "crates/crates.hpp"

namespace crates {

/// Plays until the window is closed. `each_picture` runs whatever else lives in this process.
/// Throws std::runtime_error if there is no display, or if the client is put out.
void play_in_window(Client& client, const std::function<void()>& each_picture);

}  // namespace crates
