#pragma once

#include "netcore/detail/simulation.hpp"

namespace netcore::detail {

// Erases each entity whose `parent` the world lacks, and their children in turn.
void erase_orphans(Simulation& world);

}  // namespace netcore::detail
