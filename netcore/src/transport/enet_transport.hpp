// The transport for real networks.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "netcore/transport.hpp"

namespace netcore {

/// ENet numbers its peers in 12 bits.
inline constexpr std::size_t max_enet_links = 4095;

/// No datagram of a link starts like this.
inline constexpr std::array<std::uint8_t, 4> query_prefix{0xff, 0xff, 'n', 'c'};

/// Limits "per address" count by host, whatever the port. What is past a limit is counted in `Traffic::rejected`.
struct EnetOptions {
  std::optional<Address> listen;  ///< None for a client, which takes any free port and accepts no connects.
  /// Half-open and closing links count too. A connect past it gets no answer, so a server that wants to say "full"
  /// asks for more links than it has seats.
  std::size_t max_links = 8;
  std::size_t max_per_address = 128;
  std::size_t max_half_open = 512;  ///< Past it, or with no link free, the oldest half-open connect gives way.
  Duration half_open_timeout = std::chrono::seconds{5};
  std::uint32_t connects_per_second = 64;                 ///< Per address; queries have an allowance of the same size.
  std::uint32_t datagrams_per_second = 2000;              ///< Per link, at a server.
  bool exempt_loopback = true;                            ///< Whether loopback is free of the limits per address.
  std::size_t max_backlog = std::size_t{4} << 20U;        ///< A link with more unacknowledged bytes is `closed`.
  Duration receive_time = std::chrono::milliseconds{10};  ///< After this, the rest waits for the next `update`.
  std::size_t socket_buffer = std::size_t{4} << 20U;      ///< A server warns if it is given less.

  /// Is shown each datagram that starts with `query_prefix`. A reply that is empty, or larger, is not sent.
  std::function<Bytes(Address from, ByteView datagram)> answer_query;
  std::function<void(std::string)> warn;
};

/// Throws std::invalid_argument for a limit out of range, std::runtime_error if the socket cannot be opened.
/// A client has room for 8 connects beyond `max_links`; past that, `connect` is followed by `closed`.
std::unique_ptr<Transport> open_enet(const EnetOptions& options);

}  // namespace netcore
