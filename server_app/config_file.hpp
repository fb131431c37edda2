// From a TOML file and the flags to a Config.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "server_app/config.hpp"

namespace netcore::server_app {

/// Top-level keys, and their values as they are written on a command line.
using Flags = std::map<std::string, std::string, std::less<>>;

/// A flag takes the place of the file's top-level key, and a lobby's own keys come before both. Throws
/// std::invalid_argument, which names the flag, or the file and the line.
Config load_config(const AnyProgram& program, const std::optional<std::string>& file, const Flags& flags = {});

}  // namespace netcore::server_app
