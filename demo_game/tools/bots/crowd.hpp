#pragma once

#include <vector>

#include "tools/bots/player.hpp"

namespace walk::bots {

/// Plays until the run's end, a stop signal, or the last bot is out. Returns an outcome for each bot, in order.
std::vector<Outcome> play_crowd(Run& run);

}  // namespace walk::bots
