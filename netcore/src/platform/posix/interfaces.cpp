#include "platform/interfaces.hpp"

#include <ifaddrs.h>
#include <net/if.h>

#include <memory>

#include "platform/native_address.hpp"

namespace netcore::platform {

std::vector<InterfaceAddress> interface_addresses() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) return {};
  const std::unique_ptr<ifaddrs, decltype(&freeifaddrs)> owner{first, freeifaddrs};

  std::vector<InterfaceAddress> found;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    const auto is = [entry](unsigned flag) { return (entry->ifa_flags & flag) != 0; };
    if (!is(IFF_UP) || entry->ifa_addr == nullptr || entry->ifa_netmask == nullptr) continue;
    const bool is_ipv4 = entry->ifa_addr->sa_family == AF_INET;
    if (!is_ipv4 && entry->ifa_addr->sa_family != AF_INET6) continue;
    found.push_back({.address = from_native(entry->ifa_addr),
                     .index = if_nametoindex(entry->ifa_name),
                     .netmask = is_ipv4 ? from_native_ipv4(entry->ifa_netmask).host : 0,
                     .can_broadcast = is(is_ipv4 ? IFF_BROADCAST : IFF_MULTICAST),
                     .is_connected = is(IFF_RUNNING) && !is(IFF_LOOPBACK)});
  }
  return found;
}

}  // namespace netcore::platform
