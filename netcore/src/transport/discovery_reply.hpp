// A server's side of LAN discovery.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "netcore/socket.hpp"
#include "transport/discovery_wire.hpp"

namespace netcore {

/// A socket that answers the discovery queries among what `inner` receives, so many a second for each `Origin`.
std::shared_ptr<DatagramSocket> answer_queries(std::shared_ptr<DatagramSocket> inner, std::uint32_t per_second,
                                               std::function<Bytes(ByteView)> answer);

}  // namespace netcore
