// The command line of `ctl`.
#pragma once

#include <string>

#include "server_app/control_socket.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's own
class App;
}

namespace netcore::server_app {

struct CtlCommand {
  std::string control;
  std::string data_dir;
  ControlRequest request;  ///< Its command is empty unless `ctl` was given.
};

void add_ctl_command(CLI::App& app, CtlCommand& given);
/// Prints the server's answer, or throws its refusal.
void run_ctl(CtlCommand given);

}  // namespace netcore::server_app
