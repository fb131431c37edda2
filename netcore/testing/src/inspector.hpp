// The untyped side of clients and rooms, so that the fixture and the soak compile once for all games.
#pragma once

#include "client/client_core.hpp"
#include "netcore/server.hpp"

namespace netcore::detail {

struct Inspector {
  static const Simulation* world(const AnyRoom& room) { return room.simulation(); }
  static const Simulation* confirmed(const AnyClient& client, Feed feed) {
    return client.world(AnyClient::Which::confirmed, feed);
  }
  static const Simulation* view(const AnyClient& client) { return client.world(AnyClient::Which::view, {}); }
  // Events up to this tick are final. The client must be in a room.
  static Tick events_through(const AnyClient& client) { return client.core_->session()->events_through(); }
  static std::optional<Fired<Bytes>> poll_event(AnyClient& client) { return client.poll_packed_event(); }
  static std::optional<Fired<Bytes>> poll_event(AnyRoom& room) { return room.poll_packed_event(); }
};

}  // namespace netcore::detail
