// Opens the network that a server's options ask for.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "netcore/server_options.hpp"
#include "transport/discovery_wire.hpp"

namespace netcore::detail {

/// A `discoverable` server asks `card` for the answer to each query, and gives none while `max_players` is 0.
/// Throws as `resolve` does for a bad `bind`, and std::runtime_error if a socket cannot be opened.
// `wrap` may put a socket of its own around the first.
std::unique_ptr<Transport> listen(const ServerOptions& options, const std::function<ServerCard()>& card,
                                  const std::function<void(std::string)>& warn,
                                  const std::function<void(std::shared_ptr<DatagramSocket>&)>& wrap = {});

}  // namespace netcore::detail
