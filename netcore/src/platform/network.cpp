#include "platform/network.hpp"

#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>

#include "platform/native_address.hpp"

namespace netcore::platform {
namespace {

void add_once(std::vector<Address>& addresses, const Address& address) {
  if (std::ranges::find(addresses, address) == addresses.end()) addresses.push_back(address);
}

std::optional<Address> broadcast_address_of(const ifaddrs& entry) {
  if (entry.ifa_addr == nullptr || entry.ifa_netmask == nullptr) return std::nullopt;
  const auto is_up_with = [&entry](unsigned flag) { return (entry.ifa_flags & (IFF_UP | flag)) == (IFF_UP | flag); };
  if (entry.ifa_addr->sa_family == AF_INET && is_up_with(IFF_BROADCAST)) {
    // From the mask, because an address that was added by hand often has no broadcast address set.
    return Address{from_native(entry.ifa_addr).host | ~from_native(entry.ifa_netmask).host};
  }
  if (entry.ifa_addr->sa_family == AF_INET6 && is_up_with(IFF_MULTICAST)) {
    constexpr decltype(Ipv6::bytes) all_nodes{0xff, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
    return Address{.ipv6 = Ipv6{all_nodes, if_nametoindex(entry.ifa_name)}};
  }
  return std::nullopt;
}

std::optional<Address> outward_address_of(const ifaddrs& entry) {
  const bool connected = (entry.ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING;
  if (!connected || entry.ifa_addr == nullptr) return std::nullopt;
  if (entry.ifa_addr->sa_family != AF_INET && entry.ifa_addr->sa_family != AF_INET6) return std::nullopt;
  const Address address = from_native(entry.ifa_addr);
  const bool link_local = address.ipv6 && address.ipv6->zone != 0;  // its zone means nothing on another machine
  return link_local ? std::nullopt : std::optional{address};
}

std::vector<Address> for_each_interface(std::optional<Address> (*address_of)(const ifaddrs&)) {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) return {};
  const std::unique_ptr<ifaddrs, decltype(&freeifaddrs)> owner{first, freeifaddrs};

  std::vector<Address> addresses;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    if (const std::optional<Address> address = address_of(*entry)) add_once(addresses, *address);
  }
  return addresses;
}

}  // namespace

HostLookup look_up_host(const std::string& host, bool numeric_only) {
  const addrinfo wanted{.ai_flags = numeric_only ? AI_NUMERICHOST : 0, .ai_socktype = SOCK_DGRAM};
  addrinfo* first = nullptr;
  if (const int error = getaddrinfo(host.c_str(), nullptr, &wanted, &first)) return {.failure = gai_strerror(error)};
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner{first, freeaddrinfo};

  HostLookup lookup;
  for (const addrinfo* entry = first; entry != nullptr; entry = entry->ai_next) {
    add_once(lookup.addresses, from_native(entry->ai_addr));
  }
  return lookup;
}

std::string numeric_host(const Address& address) {
  NativeAddress native{address, family_of(address)};
  std::array<char, INET6_ADDRSTRLEN + IF_NAMESIZE + 1> text{};
  getnameinfo(native.get(), native.size(), text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
  return text.data();
}

std::vector<Address> broadcast_addresses() { return for_each_interface(broadcast_address_of); }

Address dialable_address(Address bound) {
  if (!bound.is_any()) return bound;
  const std::vector<Address> own = for_each_interface(outward_address_of);
  const auto ipv4 = std::ranges::find_if(own, [](const Address& address) { return !address.ipv6; });
  Address chosen{INADDR_LOOPBACK};
  if (bound.ipv6 && !own.empty()) chosen = own.front();
  if (ipv4 != own.end()) chosen = *ipv4;
  chosen.port = bound.port;
  return chosen;
}

void wait_for(const WaitSet& set) {
  if (set.limit <= Duration::zero()) return;
  std::vector<pollfd> watched;
  watched.reserve(set.handles.size());
  for (const std::intptr_t handle : set.handles) watched.push_back({.fd = static_cast<int>(handle), .events = POLLIN});
  const auto seconds = std::chrono::floor<std::chrono::seconds>(set.limit);
  const timespec timeout{.tv_sec = seconds.count(), .tv_nsec = (set.limit - seconds).count()};
  ppoll(watched.data(), watched.size(), &timeout, nullptr);
}

}  // namespace netcore::platform
