// This machine's network interfaces, which posix/ and windows/ each list.
#pragma once

#include <cstdint>
#include <vector>

#include "netcore/transport.hpp"

namespace netcore::platform {

/// One address of an interface that is up.
struct InterfaceAddress {
  Address address;
  std::uint32_t index = 0;    ///< The interface's, which is the zone of its IPv6 neighbours.
  std::uint32_t netmask = 0;  ///< For IPv4.
  bool can_broadcast = false;
  bool is_connected = false;  ///< Loopback is not.
};

/// Those that lead to a router come first, where the system says which they are.
std::vector<InterfaceAddress> interface_addresses();

}  // namespace netcore::platform
