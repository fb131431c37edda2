// A server's side of LAN discovery.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "netcore/socket.hpp"
#include "transport/discovery_wire.hpp"

namespace netcore {

/// A socket that answers the discovery queries among what `inner` receives, so many a second for each `Origin`.
/// It asks `card` each time, and is silent while `max_players` is 0.
std::shared_ptr<DatagramSocket> answer_queries(std::shared_ptr<DatagramSocket> inner, std::uint32_t per_second,
                                               std::function<ServerCard()> card);

}  // namespace netcore
