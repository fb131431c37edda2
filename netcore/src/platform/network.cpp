#include "platform/network.hpp"

#include <algorithm>
#include <array>
#include <memory>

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

HostLookup look_up_host(const std::string& host, bool numeric_only) {
  start_sockets();
  const addrinfo wanted{.ai_flags = numeric_only ? AI_NUMERICHOST : 0, .ai_socktype = SOCK_DGRAM};
  addrinfo* first = nullptr;
  if (const int error = getaddrinfo(host.c_str(), nullptr, &wanted, &first)) {
    const std::string cause = gai_strerror(error);
    return {.failure = cause.substr(0, cause.find_last_not_of(". ") + 1)};  // Windows ends its sentences.
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner{first, freeaddrinfo};

  HostLookup lookup;
  for (const addrinfo* entry = first; entry != nullptr; entry = entry->ai_next) {
    add_once(lookup.addresses, from_native(entry->ai_addr));
  }
  return lookup;
}

std::string numeric_host(const Address& address) {
  start_sockets();
  NativeAddress native{address, family_of(address)};
  std::array<char, NI_MAXHOST> text{};
  getnameinfo(native.get(), native.size(), text.data(), NI_MAXHOST, nullptr, 0, NI_NUMERICHOST);
  return text.data();
}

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
