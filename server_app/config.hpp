// All that an operator can choose. settings.cpp gives each part its name.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "netcore/server_options.hpp"
#include "rules/walk.hpp"
#include "server_app/log.hpp"

namespace server_app {

struct LobbyConfig {
  netcore::LobbyOptions options;
  walk::Walk::Settings walk;
  bool relay = false;
  std::vector<std::string> standing_rooms;  ///< Open from the start, and never expire.
};

struct Config {
  netcore::ServerOptions server{.discoverable = true};
  LobbyConfig defaults;              ///< What each lobby starts from.
  std::vector<LobbyConfig> lobbies;  ///< Those that the file names.
  bool add_relay = false;

  LogFormat log_format = LogFormat::text;
  LogLevel log_level = LogLevel::info;
  std::string metrics_bind = "127.0.0.1";
  std::optional<std::uint16_t> metrics_port;
  bool agones = false;
  netcore::Duration agones_idle = std::chrono::minutes{1};
  std::optional<netcore::Duration> run_time;
};

inline constexpr std::string_view added_relay_name = "relay";

/// The file's lobbies or else the default one, then the one that `--relay` adds.
std::vector<LobbyConfig> lobbies_to_host(const Config& config);

/// A server that only its own machine can reach has nothing to announce to the LAN.
netcore::ServerOptions server_options(const Config& config);

}  // namespace server_app
