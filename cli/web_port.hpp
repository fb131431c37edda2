// The socket that browsers come by, and the link to the page.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "netcore/server.hpp"

namespace netcore::cli {

/// An empty text stands for the default.
struct WebConfig {
  std::optional<std::uint16_t> port;
  std::string bind;
  std::string root;
  std::string url;
};

class WebPort {
 public:
  /// Listens if the config has a port. By default it serves the page that was installed for `program`. Throws
  /// std::invalid_argument if there is no page or this build takes no browsers, and std::runtime_error if the port is
  /// taken.
  WebPort(const WebConfig& web, const ServerOptions& server, const std::string& program);

  [[nodiscard]] bool is_open() const { return socket_ != nullptr; }
  /// The options, with this port among their sockets if it is open.
  [[nodiscard]] ServerOptions added_to(ServerOptions options) const;
  /// Only if it is open. The link pins the server's key, and leads to `room` if one is given.
  [[nodiscard]] std::string link(const Server& server, std::string_view room,
                                 const std::string& public_address = {}) const;

 private:
  std::shared_ptr<DatagramSocket> socket_;
  std::string url_;
};

}  // namespace netcore::cli
