// Carries out the operator's commands, in the loop that ticks.
#pragma once

#include <functional>
#include <list>
#include <string>

#include "netcore/server.hpp"
#include "server_app/config.hpp"
#include "server_app/control_socket.hpp"

namespace netcore::server_app {

class OperatorDesk {
 public:
  /// `load` reads the config afresh.
  OperatorDesk(Server& server, const Config& config, std::function<Config()> load, const Log& log)
      : server_{server}, at_start_{config}, current_{config}, load_{std::move(load)}, log_{log} {}

  /// A move or a drain is answered once it has ended.
  void take(ControlSocket::Call call);
  /// For a command that nobody waits for. Its outcome is only logged.
  void take(ControlRequest request) { take({std::move(request), {}}); }
  void note(const ServerEvent& event);
  void update();

 private:
  struct Waiting {
    std::string room;  ///< Empty for a drain.
    std::promise<ControlReply> reply;
  };

  std::string obey(const ControlRequest& request, LogFields& fields);
  void act_on_player(const ControlRequest& request, LogFields& fields);
  void close(const std::string& room);
  std::string reload_config();
  [[nodiscard]] std::string full_name(const std::string& room) const;

  Server& server_;
  Config at_start_;
  Config current_;
  std::function<Config()> load_;
  const Log& log_;
  std::list<Waiting> waiting_;
};

}  // namespace netcore::server_app
