// The C API's enums, ids and times as those of C++, and back.
#pragma once

#include <string>
#include <vector>

#include "api.hpp"
#include "netcore/desync.hpp"
#include "netcore/game.hpp"
#include "netcore/room.hpp"

namespace netcore::c_api {

constexpr netcore_entity_id to_c(EntityId id) { return std::uint64_t{id.spawner.value} << 32U | id.serial; }
constexpr EntityId entity_id_from(netcore_entity_id id) {
  return {PlayerId{static_cast<std::uint32_t>(id >> 32U)}, static_cast<std::uint32_t>(id)};
}

netcore_mode to_c(Mode mode);
netcore_presence to_c(const Presence& presence);
double to_c(Duration duration);
// One a line.
std::string to_c(const std::vector<Difference>& differences);

// These throw std::invalid_argument for a value that the header does not name.
int checked_enum(std::int32_t value, std::int32_t last, const char* name);
Mode mode_from(netcore_mode mode);
Audience audience_from(netcore_audience audience);
Presence presence_from(const netcore_presence& presence);
Duration duration_from(double seconds, const char* name);

}  // namespace netcore::c_api
