// All that an operator can choose. settings.cpp gives each part its name.
#pragma once

#include <any>
#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "cli/web_port.hpp"
#include "netcore/server_app.hpp"
#include "server_app/log.hpp"

namespace netcore::server_app {

struct LobbyConfig {
  LobbyOptions options;
  std::any settings;  ///< The game's.
  bool relay = false;
  std::vector<std::string> standing_rooms;  ///< Open from the start, and never expire.
};

/// A key's table ("", "limits" or "lobby.NAME") and its name.
using GivenKey = std::pair<std::string, std::string>;
using GivenValues = std::map<GivenKey, std::string>;

struct Config {
  explicit Config(AnyProgram hosted)
      : program{std::move(hosted)}, defaults{.options = {.rooms = program.rooms}, .settings = program.settings} {}

  AnyProgram program;
  ServerOptions server{.discoverable = true};
  LobbyConfig defaults;              ///< What each lobby starts from.
  std::vector<LobbyConfig> lobbies;  ///< Those that the file names.
  bool add_relay = false;
  std::string public_address;  ///< For the invite. Empty for this machine's own.
  cli::WebConfig web;

  std::string control;
  LogFormat log_format = LogFormat::text;
  LogLevel log_level = LogLevel::info;
  std::string metrics_bind = "127.0.0.1";
  std::optional<std::uint16_t> metrics_port;
  bool agones = false;
  Duration agones_idle = std::chrono::minutes{1};
  std::optional<Duration> run_time;

  std::vector<std::string> warnings;  ///< About the file, for the log.
  GivenValues given;                  ///< As the file has them, to tell what a reload changes.
  std::set<std::string> overridden;   ///< The keys that flags give.
};

inline constexpr std::string_view added_relay_name = "relay";

/// The file's lobbies or else the default one, then the one that `--relay` adds.
std::vector<LobbyConfig> lobbies_to_host(const Config& config);

/// A server that only its own machine can reach has nothing to announce to the LAN.
ServerOptions server_options(const Config& config);

}  // namespace netcore::server_app
