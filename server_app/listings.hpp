// What `ctl` prints of rooms, players and bans: a table for people, or JSON. Whatever players wrote stays text.
#pragma once

#include <string>

#include "netcore/server.hpp"

namespace netcore::server_app {

std::string list_rooms(const Server& server, bool json);
std::string list_players(const Server& server, bool json);
std::string list_bans(const Server& server, bool json);

}  // namespace netcore::server_app
