// From a Config to a Server's lobbies and rooms.
#pragma once

#include <string>

#include "netcore/server.hpp"
#include "server_app/config.hpp"

namespace netcore::server_app {

/// With the rooms that they name. Throws std::invalid_argument if the data folder has a match that none would resume.
void host_lobbies(Server& server, const Config& config);
void host_lobby(Server& server, const AnyProgram& program, const LobbyConfig& lobby);
/// Opens a room that the config names, or gives the open one the config's options.
void keep_standing(Server& server, const AnyProgram& program, const LobbyConfig& lobby, const std::string& room);

/// What players dial.
Invite invite_at(const Server& server, const Config& config);
/// What `Server::set_options` takes, for a server that runs.
ServerOptions live_options(const Server& server, const Config& config);

/// Throws what a start with this config would, but for a port or a folder that is in use. It opens neither.
void check_config(const Config& config);
/// What that leaves out, as it may wait for a look-up: the names of machines, and the page.
void check_addresses(const Config& config);

}  // namespace netcore::server_app
