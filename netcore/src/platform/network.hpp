// What netcore asks of the operating system about hosts and interfaces, and waiting for a datagram.
#pragma once

#include <string>
#include <vector>

#include "netcore/socket.hpp"

namespace netcore::platform {

struct HostLookup {
  std::vector<Address> addresses;  ///< With port 0.
  std::string failure;             ///< Why there are none.
};

/// Reads a numeric address, or else asks for a name's, which blocks.
HostLookup look_up_host(const std::string& host, bool numeric_only);

/// Without the port or brackets.
std::string numeric_host(const Address& address);

/// For each interface that is up, the addresses that reach all its neighbours. With port 0.
std::vector<Address> broadcast_addresses();

/// A signal ends the wait early.
void wait_for(const WaitSet& set);

}  // namespace netcore::platform
