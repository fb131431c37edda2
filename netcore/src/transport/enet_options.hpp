// A transport's sockets and limits.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "netcore/socket.hpp"

namespace netcore {

/// ENet numbers its peers in 12 bits.
inline constexpr std::size_t max_enet_links = 4095;

/// Limits "per address" count by `Origin`. What is past a limit is counted in `Traffic::rejected`.
struct EnetOptions {
  bool is_server = false;  ///< A client accepts no connects.
  /// Connects go out by the first. With none, it opens UDP on any free port.
  std::vector<std::shared_ptr<DatagramSocket>> sockets;
  /// Half-open and closing links count too. A connect past it gets no answer, so a server that wants to say "full"
  /// asks for more links than it has seats.
  std::size_t max_links = 8;
  std::size_t max_per_address = 128;
  std::size_t max_half_open = 512;  ///< Past it, or with no link free, the oldest half-open connect gives way.
  Duration half_open_timeout = std::chrono::seconds{5};
  std::uint32_t connects_per_second = 64;           ///< Per address.
  std::uint32_t datagrams_per_second = 2000;        ///< Per link, at a server.
  bool exempt_loopback = true;                      ///< Whether loopback is free of the limits per address.
  std::size_t max_backlog = std::size_t{4} << 20U;  ///< A link with more unacknowledged bytes is `closed`.
  /// By the real clock. After this, the rest waits for the next `update`, so that a flood cannot hold up a tick.
  std::optional<Duration> receive_time = std::chrono::milliseconds{10};
  std::optional<std::uint64_t> seed;  ///< Makes its bytes repeatable, and the proof of an address forgeable.
};

}  // namespace netcore
