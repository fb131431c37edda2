// Clients that misbehave, each in its own way.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "netcore/transport.hpp"

namespace server_app {

/// Each call does one more round of mischief. Its connections vanish with it, and say no goodbye.
using Pest = std::function<void()>;

/// Random datagrams, and random messages on links that have been through the handshake.
Pest send_garbage(netcore::Address server);
/// Datagrams of up to 60,000 bytes, and ENet packets of 1 MiB.
Pest send_oversized(netcore::Address server);
/// Connects that are never completed, and links that never speak.
Pest leave_half_open(netcore::Address server);
/// A player in `room` who chats, lists and switches without a pause, and sends each message fifty times.
Pest flood(netcore::Address server, const std::string& room);
/// Players in `room` who ask for its whole history again and again.
Pest demand_history(netcore::Address server, const std::string& room);

}  // namespace server_app
