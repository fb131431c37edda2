#include "server/listen.hpp"

#include <algorithm>
#include <utility>

#include "transport/enet_transport.hpp"

namespace netcore::detail {

std::unique_ptr<Transport> listen(const ServerOptions& options, std::function<ServerCard()> card,
                                  std::function<void(std::string)> warn) {
  const Limits& limits = options.limits;
  EnetOptions enet;
  enet.listen = Address{resolve(options.bind).host, options.port};
  // The spare links are for clients that reconnect, look at the lobbies, or must be told that the server is full.
  enet.max_links =
      std::min(max_enet_links, static_cast<std::size_t>(limits.players + std::max(64, limits.players / 8)));
  enet.max_per_address = static_cast<std::size_t>(limits.connections_per_address);
  enet.max_half_open = static_cast<std::size_t>(limits.half_open);
  enet.connects_per_second = static_cast<std::uint32_t>(limits.handshakes_per_second);
  enet.max_backlog = std::max(enet.max_backlog, 2 * limits.send_queue);
  enet.warn = std::move(warn);
  if (options.discoverable) {
    enet.answer_query = [card = std::move(card)](Address /*from*/, ByteView query) {
      return answer_discovery(query, card());
    };
  }
  return open_enet(enet);
}

}  // namespace netcore::detail
