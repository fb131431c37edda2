#include "netcore/detail/simulation.hpp"

#include <algorithm>
#include <cmath>

namespace netcore::detail {

void fill_in_defaults(Presence& presence, EntityId id) {
  if (!presence.owner) presence.owner = id.spawner;
  if (presence.audience == Audience::automatic) presence.audience = Audience::nearby;
  presence.priority = std::isnan(presence.priority) ? 1 : std::clamp(presence.priority, 0.001, 1000.0);
}

}  // namespace netcore::detail
