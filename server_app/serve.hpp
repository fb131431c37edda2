#pragma once

#include <functional>

#include "server_app/config.hpp"

namespace netcore::server_app {

/// Runs the server until a stop signal comes, then says goodbye to its clients. Throws std::invalid_argument for a
/// config that cannot work, and std::runtime_error if a port or the data folder is in use.
void serve(const Config& config, const std::function<Config()>& load, const Log& log);

}  // namespace netcore::server_app
