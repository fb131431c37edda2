// The transport: ENet's links and channels, over any datagram sockets.
#pragma once

#include <memory>

#include "transport/enet_options.hpp"

namespace netcore {

/// Throws std::invalid_argument for a limit out of range, std::runtime_error if a socket cannot be opened.
/// A client has room for 8 connects beyond `max_links`; past that, `connect` is followed by `closed`.
std::unique_ptr<Transport> open_enet(EnetOptions options);

}  // namespace netcore
