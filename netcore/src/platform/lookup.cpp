// Hosts and their names, by the system's resolver. browser/lookup.cpp stands in for this in a page.
#include <algorithm>
#include <array>
#include <memory>

#include "platform/native_address.hpp"
#include "platform/network.hpp"

namespace netcore::platform {

std::optional<Address> look_up_url(std::string_view /*text*/) { return std::nullopt; }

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
    const Address address = from_native(entry->ai_addr);
    if (std::ranges::count(lookup.addresses, address) == 0) lookup.addresses.push_back(address);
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

}  // namespace netcore::platform
