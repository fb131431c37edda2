// `--web-port`: the socket that browsers come by, and the link to the page.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "netcore/socket.hpp"
#include "server_app/config.hpp"

namespace netcore::server_app {

class WebPort {
 public:
  /// Listens if the config has a web port. Throws std::invalid_argument if there is no page to serve or this build
  /// takes no browsers, and std::runtime_error if the port is taken.
  explicit WebPort(const Config& config);

  [[nodiscard]] bool is_open() const { return socket_ != nullptr; }
  /// The options, with this port among their sockets if it is open.
  [[nodiscard]] ServerOptions added_to(ServerOptions options) const;
  /// Only if it is open. The link pins the server's key, and leads to `room` if one is given.
  [[nodiscard]] std::string link(const Server& server, std::string_view room = {}) const;

 private:
  std::shared_ptr<DatagramSocket> socket_;
  std::string url_;
  std::string public_address_;
};

}  // namespace netcore::server_app
