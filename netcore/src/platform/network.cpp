#include "platform/network.hpp"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <system_error>

namespace netcore::platform {
namespace {

static_assert(sizeof(sockaddr) == sizeof(sockaddr_in));

sockaddr to_native(Address address) {
  sockaddr_in internet{};
  internet.sin_family = AF_INET;
  internet.sin_addr.s_addr = htonl(address.host);
  internet.sin_port = htons(address.port);
  sockaddr native{};
  std::memcpy(&native, &internet, sizeof native);
  return native;
}

Address from_native(const sockaddr& native) {
  sockaddr_in internet{};
  std::memcpy(&internet, &native, sizeof internet);
  return {ntohl(internet.sin_addr.s_addr), ntohs(internet.sin_port)};
}

void set_option(SocketHandle socket, int option, int value) {
  setsockopt(socket, SOL_SOCKET, option, &value, sizeof value);
}

}  // namespace

std::uint32_t look_up_host(const std::string& name) {
  addrinfo wanted{};
  wanted.ai_family = AF_INET;
  wanted.ai_socktype = SOCK_DGRAM;
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(name.c_str(), nullptr, &wanted, &found); error != 0) {
    throw std::runtime_error("cannot find the host \"" + name + "\": " + gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner{found, freeaddrinfo};
  return from_native(*found->ai_addr).host;
}

std::vector<std::uint32_t> broadcast_hosts() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) return {};
  const std::unique_ptr<ifaddrs, decltype(&freeifaddrs)> owner{first, freeifaddrs};

  constexpr unsigned wanted = IFF_UP | IFF_BROADCAST;
  std::vector<std::uint32_t> hosts;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    if (entry->ifa_addr == nullptr || entry->ifa_netmask == nullptr) continue;
    if (entry->ifa_addr->sa_family != AF_INET || (entry->ifa_flags & wanted) != wanted) continue;
    // From the mask, because an address that was added by hand often has no broadcast address set.
    const std::uint32_t host = from_native(*entry->ifa_addr).host | ~from_native(*entry->ifa_netmask).host;
    if (std::find(hosts.begin(), hosts.end(), host) == hosts.end()) hosts.push_back(host);
  }
  return hosts;
}

std::string last_socket_error() {
  switch (errno) {
    case EADDRINUSE: return "the port is in use";
    case EADDRNOTAVAIL: return "this machine has no such address";
    default: return std::generic_category().message(errno);
  }
}

std::size_t grow_socket_buffers(SocketHandle socket, std::size_t bytes) {
  set_option(socket, SO_SNDBUF, static_cast<int>(bytes));
  set_option(socket, SO_RCVBUF, static_cast<int>(bytes));
  int granted = 0;
  socklen_t size = sizeof granted;
  getsockopt(socket, SOL_SOCKET, SO_RCVBUF, &granted, &size);
#ifdef __linux__
  granted /= 2;  // Linux reports its own bookkeeping too.
#endif
  return static_cast<std::size_t>(granted);
}

bool wait_readable(SocketHandle socket, Duration limit) {
  limit = std::max(limit, Duration::zero());
  const auto seconds = std::chrono::floor<std::chrono::seconds>(limit);
  const timespec timeout{.tv_sec = seconds.count(), .tv_nsec = (limit - seconds).count()};
  pollfd watched{.fd = socket, .events = POLLIN};
  return ppoll(&watched, 1, &timeout, nullptr) > 0;
}

void send_datagram(SocketHandle socket, Address to, ByteView bytes) {
  const sockaddr native = to_native(to);
  sendto(socket, bytes.data(), bytes.size(), 0, &native, sizeof native);
}

UdpSocket::UdpSocket(Address address) : handle_(socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)) {
  const sockaddr native = to_native(address);
  if (handle_ >= 0 && bind(handle_, &native, sizeof native) == 0) return;
  const std::string cause = last_socket_error();
  if (handle_ >= 0) close(handle_);
  throw std::runtime_error("cannot open a UDP socket: " + cause);
}

UdpSocket::~UdpSocket() { close(handle_); }

void UdpSocket::allow_broadcast() const { set_option(handle_, SO_BROADCAST, 1); }

std::optional<UdpSocket::Received> UdpSocket::receive(std::span<std::byte> buffer) const {
  sockaddr native{};
  socklen_t size = sizeof native;
  const ssize_t received = recvfrom(handle_, buffer.data(), buffer.size(), 0, &native, &size);
  if (received < 0) return std::nullopt;
  return Received{from_native(native), buffer.first(static_cast<std::size_t>(received))};
}

Address UdpSocket::address() const {
  sockaddr native{};
  socklen_t size = sizeof native;
  getsockname(handle_, &native, &size);
  return from_native(native);
}

}  // namespace netcore::platform
