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

bool has_ipv4_beyond_loopback() { return !dialable_addresses(Address{}).empty(); }

std::vector<Address> dialable_addresses(Address bound) {
  if (!bound.is_any()) return {bound};
  std::vector<Address> own = outward_addresses();
  std::erase_if(own, [&](const Address& address) { return address.ipv6 && !bound.ipv6; });
  std::stable_partition(own.begin(), own.end(), [](const Address& address) { return !address.ipv6; });
  for (Address& address : own) address.port = bound.port;
  return own;
}

Address dialable_address(Address bound) {
  const std::vector<Address> own = dialable_addresses(bound);
  return own.empty() ? Address{INADDR_LOOPBACK, bound.port} : own.front();
}

}  // namespace netcore::platform
