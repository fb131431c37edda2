#include "platform/interfaces.hpp"

#include <algorithm>

#include "platform/native_address.hpp"
// It needs the headers above.
#include <iphlpapi.h>

namespace netcore::platform {
namespace {

// A list that starts at the front, and points into the rest. Empty if it fails.
std::vector<IP_ADAPTER_ADDRESSES> list_adapters() {
  constexpr ULONG wanted =
      GAA_FLAG_INCLUDE_GATEWAYS | GAA_FLAG_SKIP_ANYCAST | GAA_FLAG_SKIP_MULTICAST | GAA_FLAG_SKIP_DNS_SERVER;
  std::vector<IP_ADAPTER_ADDRESSES> storage;
  ULONG result = ERROR_BUFFER_OVERFLOW;
  for (ULONG size = 16384; result == ERROR_BUFFER_OVERFLOW;) {
    storage.resize(size / sizeof(IP_ADAPTER_ADDRESSES) + 1);
    result = GetAdaptersAddresses(AF_UNSPEC, wanted, nullptr, storage.data(), &size);
  }
  if (result != NO_ERROR) storage.clear();
  return storage;
}

void add_addresses_of(const IP_ADAPTER_ADDRESSES& adapter, std::vector<InterfaceAddress>& found) {
  const bool is_loopback = adapter.IfType == IF_TYPE_SOFTWARE_LOOPBACK;
  for (const auto* entry = adapter.FirstUnicastAddress; entry != nullptr; entry = entry->Next) {
    const unsigned host_bits = 32U - std::min<unsigned>(entry->OnLinkPrefixLength, 32);
    found.push_back({.address = from_native(entry->Address.lpSockaddr),
                     .index = adapter.Ipv6IfIndex,
                     .netmask = static_cast<std::uint32_t>(~std::uint64_t{0} << host_bits),
                     .can_broadcast = !is_loopback && adapter.IfType != IF_TYPE_TUNNEL && adapter.IfType != IF_TYPE_PPP,
                     .is_connected = !is_loopback});
  }
}

}  // namespace

std::vector<InterfaceAddress> interface_addresses() {
  const std::vector<IP_ADAPTER_ADDRESSES> storage = list_adapters();
  if (storage.empty()) return {};
  std::vector<InterfaceAddress> found;
  // Virtual machines and WSL add adapters that no other machine can reach.
  for (const bool with_gateway : {true, false}) {
    for (const IP_ADAPTER_ADDRESSES* adapter = storage.data(); adapter != nullptr; adapter = adapter->Next) {
      if (adapter->OperStatus == IfOperStatusUp && (adapter->FirstGatewayAddress != nullptr) == with_gateway) {
        add_addresses_of(*adapter, found);
      }
    }
  }
  return found;
}

}  // namespace netcore::platform
