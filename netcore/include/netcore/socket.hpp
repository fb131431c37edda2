// The seam below ENet. A game only needs this header to carry its datagrams on something other than plain UDP:
// see `ClientOptions::socket` and `ServerOptions::sockets`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "netcore/transport.hpp"

namespace netcore {

/// No larger datagram is sent or accepted. With its headers it fits 1,280 bytes, the narrowest path that IPv6 allows.
inline constexpr std::size_t max_datagram_size = 1232;

/// The two ends of a datagram. An answer takes the path that its question came by.
struct Path {
  Address remote;      ///< Limits per address go by this, so a tunnel gives its client's address and not its own.
  Address local = {};  ///< Which of this machine's addresses. By default the socket chooses.
};

/// What a transport sleeps on.
struct WaitSet {
  std::vector<std::intptr_t> handles;  ///< Of the operating system's sockets. The sleep ends when one is readable.
  Duration limit{};
};

/// Carries datagrams, which it may lose, repeat and reorder. No call blocks.
class DatagramSocket {
 public:
  struct Received {
    Path path;
    ByteView bytes;  ///< Valid until the next `receive`.
  };

  DatagramSocket() = default;
  DatagramSocket(const DatagramSocket&) = delete;
  DatagramSocket& operator=(const DatagramSocket&) = delete;
  virtual ~DatagramSocket() = default;

  /// Tells the time, before each round of `receive`.
  virtual void update(Time /*now*/) {}
  /// None once nothing more waits.
  virtual std::optional<Received> receive() = 0;
  /// May keep a copy until `flush`, to send many at once.
  virtual void send(const Path& path, ByteView bytes) = 0;
  virtual void flush() {}

  /// Adds what to wake for, or shortens the limit: to zero if `receive` has something already.
  virtual void prepare_wait(WaitSet& set) const = 0;
  [[nodiscard]] virtual Address address() const = 0;
};

/// Port 0 takes any free one. A socket on `::` carries IPv4 too, and only that on a machine with no IPv6.
/// Throws std::runtime_error with the cause.
std::shared_ptr<DatagramSocket> open_udp(Address address);

}  // namespace netcore
