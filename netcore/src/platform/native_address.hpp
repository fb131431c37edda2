// Sockets and addresses as the system spells them.
#pragma once

#ifdef _WIN32
#include "platform/windows/system.hpp"
#else
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#endif

#include <array>
#include <bit>
#include <cstring>

#include "netcore/transport.hpp"

namespace netcore::platform {

#ifdef _WIN32
using NativeSocket = SOCKET;
inline constexpr NativeSocket no_socket = INVALID_SOCKET;
/// Before any other call of the socket library.
void start_sockets();
#else
using NativeSocket = int;
inline constexpr NativeSocket no_socket = -1;
inline void start_sockets() {}
#endif

/// An IPv6 socket knows the IPv4 address a.b.c.d as ::ffff:a.b.c.d.
inline in6_addr to_in6(const Address& address) {
  if (address.ipv6) return std::bit_cast<in6_addr>(address.ipv6->bytes);
  return std::bit_cast<in6_addr>(std::array<std::uint32_t, 4>{0, 0, htonl(0xffff), htonl(address.host)});
}

inline Address from_in6(const in6_addr& host, std::uint32_t zone, std::uint16_t port) {
  const auto words = std::bit_cast<std::array<std::uint32_t, 4>>(host);
  if (IN6_IS_ADDR_V4MAPPED(&host)) return {ntohl(words[3]), port};
  const bool has_zone = IN6_IS_ADDR_LINKLOCAL(&host) || IN6_IS_ADDR_MC_LINKLOCAL(&host);
  return {.port = port, .ipv6 = Ipv6{std::bit_cast<decltype(Ipv6::bytes)>(host), has_zone ? zone : 0}};
}

inline Address from_native_ipv4(const sockaddr* native) {
  sockaddr_in v4{};
  std::memcpy(&v4, native, sizeof v4);
  return {ntohl(v4.sin_addr.s_addr), ntohs(v4.sin_port)};
}

/// `native` is of IPv4 or IPv6.
inline Address from_native(const sockaddr* native) {
  if (native->sa_family == AF_INET) return from_native_ipv4(native);
  sockaddr_in6 v6{};
  std::memcpy(&v6, native, sizeof v6);
  return from_in6(v6.sin6_addr, v6.sin6_scope_id, ntohs(v6.sin6_port));
}

inline int family_of(const Address& address) { return address.ipv6 ? AF_INET6 : AF_INET; }

class NativeAddress {
 public:
  /// Room for an address of either family.
  NativeAddress() = default;

  NativeAddress(const Address& address, int family) {
    if (family == AF_INET) {
      sockaddr_in v4{.sin_family = AF_INET, .sin_port = htons(address.port)};
      v4.sin_addr.s_addr = htonl(address.host);
      store(v4);
    } else {
      sockaddr_in6 v6{.sin6_family = AF_INET6, .sin6_port = htons(address.port), .sin6_addr = to_in6(address)};
      v6.sin6_scope_id = address.ipv6 ? address.ipv6->zone : 0;
      store(v6);
    }
  }

  [[nodiscard]] sockaddr* get() { return static_cast<sockaddr*>(static_cast<void*>(bytes_.data())); }
  [[nodiscard]] socklen_t size() const { return size_; }

 private:
  template <class Native>
  void store(const Native& native) {
    std::memcpy(bytes_.data(), &native, sizeof native);
    size_ = sizeof native;
  }

  alignas(sockaddr_in6) std::array<std::byte, sizeof(sockaddr_in6)> bytes_{};
  socklen_t size_ = sizeof(sockaddr_in6);
};

}  // namespace netcore::platform
