// What netcore asks of the operating system's network, beyond what ENet does.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "netcore/transport.hpp"

namespace netcore::platform {

using SocketHandle = int;

/// Blocks. Throws std::runtime_error if the name has no IPv4 address.
std::uint32_t look_up_host(const std::string& name);

/// The broadcast address of each interface that is up and has one.
std::vector<std::uint32_t> broadcast_hosts();

/// Why the last socket call of this thread failed, in words.
std::string last_socket_error();

/// Asks for buffers of `bytes` each way, and returns what the receiving one was given.
std::size_t grow_socket_buffers(SocketHandle socket, std::size_t bytes);

/// Returns whether a datagram is waiting. A signal ends the wait early.
bool wait_readable(SocketHandle socket, Duration limit);

/// A datagram that cannot be sent is lost, as it might be further on.
void send_datagram(SocketHandle socket, Address to, ByteView bytes);

/// Never blocks.
class UdpSocket {
 public:
  struct Received {
    Address from;
    ByteView bytes;
  };

  /// Port 0 takes any free one. Throws std::runtime_error with the cause.
  explicit UdpSocket(Address address);
  UdpSocket(const UdpSocket&) = delete;
  UdpSocket& operator=(const UdpSocket&) = delete;
  ~UdpSocket();

  void allow_broadcast() const;
  void send(Address to, ByteView bytes) const { send_datagram(handle_, to, bytes); }
  /// A datagram that is larger than `buffer` is cut.
  std::optional<Received> receive(std::span<std::byte> buffer) const;

  [[nodiscard]] Address address() const;
  [[nodiscard]] SocketHandle handle() const { return handle_; }

 private:
  SocketHandle handle_;
};

}  // namespace netcore::platform
