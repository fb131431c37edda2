#include "platform/network.hpp"

#include <algorithm>

#include "platform/interfaces.hpp"
#include "platform/native_address.hpp"

namespace netcore::platform {
namespace {

void add_once(std::vector<Address>& addresses, const Address& address) {
  if (std::ranges::find(addresses, address) == addresses.end()) addresses.push_back(address);
}

std::vector<Address> outward_addresses() {
  std::vector<Address> addresses;
  for (const InterfaceAddress& own : interface_addresses()) {
    const bool link_local = own.address.ipv6 && own.address.ipv6->zone != 0;  // its zone means nothing to others
    if (own.is_connected && !link_local) addresses.push_back(own.address);
  }
  return addresses;
}

}  // namespace

std::vector<Address> broadcast_addresses() {
  constexpr decltype(Ipv6::bytes) all_nodes{0xff, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
  std::vector<Address> addresses;
  for (const InterfaceAddress& own : interface_addresses()) {
    if (!own.can_broadcast) continue;
    // From the mask, because an address that was added by hand often has no broadcast address set.
    add_once(addresses,
             own.address.ipv6 ? Address{.ipv6 = Ipv6{all_nodes, own.index}} : Address{own.address.host | ~own.netmask});
  }
  return addresses;
}

Address dialable_address(Address bound) {
  if (!bound.is_any()) return bound;
  const std::vector<Address> own = outward_addresses();
  const auto ipv4 = std::ranges::find_if(own, [](const Address& address) { return !address.ipv6; });
  Address chosen{INADDR_LOOPBACK};
  if (bound.ipv6 && !own.empty()) chosen = own.front();
  if (ipv4 != own.end()) chosen = *ipv4;
  chosen.port = bound.port;
  return chosen;
}

}  // namespace netcore::platform
