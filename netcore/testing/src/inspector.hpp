// The untyped side of clients and rooms, so that the fixture and the soak compile once for all games.
#pragma once

#include "netcore/client.hpp"
#include "netcore/server.hpp"

namespace netcore::detail {

struct Inspector {
  static const Simulation* world(const AnyRoom& room) { return room.simulation(); }
  static const Simulation* confirmed(const AnyClient& client, Feed feed) {
    return client.world(AnyClient::Which::confirmed, feed);
  }
  static const Simulation* view(const AnyClient& client) { return client.world(AnyClient::Which::view, {}); }
  static std::optional<Fired<Bytes>> poll_event(AnyClient& client) { return client.poll_packed_event(); }
  static std::optional<std::pair<Tick, Bytes>> poll_event(AnyRoom& room) { return room.poll_packed_event(); }
};

}  // namespace netcore::detail
