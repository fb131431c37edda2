// Lets browsers join a server. Link `netcore::websocket`, which needs libwebsockets:
//
//   netcore::Server server{{.sockets = {netcore::open_websocket({.address = netcore::resolve("[::]:8080")})}}};
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>

#include "netcore/socket.hpp"

namespace netcore {

/// A connection past a limit is closed. So is one that has sent no whole request in 5 s, or is silent or stuck for 30.
struct WebSocketOptions {
  Address address;  ///< Of the TCP port. Port 0 takes any free one, and `::` carries IPv4 too.
  /// A folder with an index.html, to serve on the same port. It is read once, at the start. Empty to serve nothing.
  std::filesystem::path web_root;

  std::size_t connections = 768;             ///< Players and downloads. Each is an open file.
  std::size_t connections_per_address = 72;  ///< By `Origin`. Loopback is exempt.
  std::size_t half_open = 128;               ///< Connections with no whole request yet. Past it the oldest gives way.
};

/// A server's socket on which each binary WebSocket message is one datagram. It starts no thread, and turns off the log
/// of libwebsockets. A datagram that a client's stream has not taken within 100 ms is dropped.
///
/// `Path::remote` is the client's address. From a peer on loopback, which may be a reverse proxy, it is the last one in
/// X-Forwarded-For.
///
/// Throws std::invalid_argument for a web root that cannot be served, and std::runtime_error if it cannot listen.
std::shared_ptr<DatagramSocket> open_websocket(const WebSocketOptions& options);

}  // namespace netcore
