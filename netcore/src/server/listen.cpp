#include "server/listen.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "netcore/text.hpp"
#include "platform/udp_socket.hpp"
#include "transport/discovery_responder.hpp"
#include "transport/enet_transport.hpp"

namespace netcore::detail {
namespace {

using SocketList = std::vector<std::shared_ptr<DatagramSocket>>;

// A socket for each address of `bind`, all on one port.
SocketList bind_udp(const ServerOptions& options, const std::function<void(std::string)>& warn) {
  std::vector<Address> addresses = resolve_all(options.bind, options.port);
  if (addresses.front().port != options.port) {
    throw std::invalid_argument{"the address to bind, " + in_quotes(options.bind) + ", names another port than " +
                                std::to_string(options.port) + ": give the address alone, and the port by itself"};
  }
  const auto first = std::make_shared<platform::UdpSocket>(addresses.front());
  if (first->buffer_size() < platform::wanted_socket_buffer) {
    warn("the socket's buffer is " + std::to_string(first->buffer_size()) + " bytes, not " +
         std::to_string(platform::wanted_socket_buffer) + ": raise " + platform::socket_buffer_setting +
         ", or bursts will be lost");
  }

  SocketList sockets{first};
  for (Address& address : std::span{addresses}.subspan(1)) {
    address.port = first->address().port;
    try {
      sockets.push_back(open_udp(address));
    } catch (const std::runtime_error& error) {
      warn(error.what());  // "localhost" stands for ::1 even on a machine with no IPv6.
    }
  }
  return sockets;
}

}  // namespace

std::unique_ptr<Transport> listen(const ServerOptions& options, const std::function<ServerCard()>& card,
                                  const std::function<void(std::string)>& warn,
                                  const std::function<void(std::shared_ptr<DatagramSocket>&)>& wrap) {
  const Limits& limits = options.limits;
  EnetOptions enet{.is_server = true};
  if (!options.bind.empty() || options.sockets.empty()) enet.sockets = bind_udp(options, warn);
  enet.sockets.insert(enet.sockets.end(), options.sockets.begin(), options.sockets.end());
  // The spare links are for clients that reconnect, look at the lobbies, or must be told that the server is full.
  enet.max_links =
      std::min(max_enet_links, static_cast<std::size_t>(limits.players + std::max(64, limits.players / 8)));
  enet.max_per_address = static_cast<std::size_t>(limits.connections_per_address);
  enet.max_half_open = static_cast<std::size_t>(limits.half_open);
  enet.connects_per_second = static_cast<std::uint32_t>(limits.handshakes_per_second);
  enet.max_backlog = std::max(enet.max_backlog, 2 * limits.send_queue);
  if (options.discoverable) {
    for (auto& socket : enet.sockets) socket = answer_queries(socket, enet.connects_per_second, card);
  }
  if (wrap && enet.sockets.front()) wrap(enet.sockets.front());
  return open_enet(std::move(enet));
}

}  // namespace netcore::detail
