// Every setting of the program.
#pragma once

#include <filesystem>
#include <string_view>

#include "netcore/server_setting.hpp"
#include "server_app/config.hpp"

namespace netcore::server_app {

// Each list writes into its argument. Relative paths start from `folder`.

Settings top_level_settings(Config& config, const std::filesystem::path& folder = {});
Settings lobby_settings(const AnyProgram& program, LobbyConfig& lobby, const std::filesystem::path& folder = {});
Settings limit_settings(Limits& limits);

/// Ignores letter case. Null if there is none.
const Setting* find_setting(const Settings& settings, std::string_view key);

}  // namespace netcore::server_app
