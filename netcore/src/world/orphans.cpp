#include "world/orphans.hpp"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

namespace netcore::detail {

void erase_orphans(Simulation& world) {
  std::vector<EntityId> parts;
  world.list_parts(parts);
  std::vector<EntityId> orphans;
  std::vector<std::pair<EntityId, EntityId>> families;  // a parent that is there, and its child
  for (const EntityId id : parts) {
    const std::optional<EntityId> parent = world.presence(id).parent;
    if (parent && world.has_part(*parent)) families.emplace_back(*parent, id);
    if (parent && !world.has_part(*parent)) orphans.push_back(id);
  }
  if (orphans.empty()) return;

  std::ranges::sort(families);
  for (std::size_t next = 0; next < orphans.size(); ++next) {
    const EntityId parent = orphans[next];
    auto family = std::ranges::lower_bound(families, std::pair{parent, EntityId{}});
    for (; family != families.end() && family->first == parent; ++family) orphans.push_back(family->second);
  }
  std::ranges::sort(orphans, std::greater{});
  for (const EntityId id : orphans) world.erase_part(id);
}

}  // namespace netcore::detail
