#include "server_app/config.hpp"

#include <algorithm>
#include <stdexcept>

namespace netcore::server_app {

std::vector<LobbyConfig> lobbies_to_host(const Config& config) {
  std::vector<LobbyConfig> lobbies = config.lobbies;
  if (lobbies.empty()) lobbies.push_back(config.defaults);

  if (config.add_relay) {
    if (std::ranges::any_of(lobbies, [](const LobbyConfig& lobby) { return lobby.options.name == added_relay_name; })) {
      throw std::invalid_argument{"--relay adds a lobby named \"relay\", but the config has one already"};
    }
    LobbyConfig& relay = lobbies.emplace_back(config.defaults);
    relay.options.name = added_relay_name;
    relay.relay = true;
  }

  for (LobbyConfig& lobby : lobbies) {
    if (lobby.relay) lobby.options.rooms.modes = Mode::frame;
  }
  return lobbies;
}

ServerOptions server_options(const Config& config) {
  ServerOptions options = config.server;
  if (resolve(options.bind).is_loopback()) options.discoverable = false;
  return options;
}

}  // namespace netcore::server_app
