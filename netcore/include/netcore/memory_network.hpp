// A network in memory and in virtual time, for tests and for playing alone. It carries the same ENet as UDP does.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "netcore/link.hpp"
#include "netcore/socket.hpp"

namespace netcore {
namespace detail {
class MemoryRouter;
}

/// A message as it is put on the wire. A reliable one appears again each time that it is resent, and in pieces if
/// it is larger than a datagram.
struct Datagram {
  Address from;
  Address to;
  Channel channel = Channel::live;
  ByteView bytes;  ///< Valid during the call of the tap.
};

/// The same seed and the same calls give the same bytes on every platform. Each transport knows only the time that
/// its `update` was told, and its `wait` never blocks. Transports may outlive the network. Destroying one is a
/// crash: its peers hear nothing.
class MemoryNetwork {
 public:
  explicit MemoryNetwork(std::uint64_t seed = 1);

  /// A server's endpoint. Throws std::runtime_error while another transport has the address.
  std::unique_ptr<Transport> listen(Address address);
  /// A client's endpoint, at an address that was never used before.
  std::unique_ptr<Transport> open(LinkConditions conditions = {});
  /// A bare socket, for a rendezvous server or to wrap. By default at an address that was never used before.
  std::shared_ptr<DatagramSocket> socket(std::optional<Address> address = {});

  /// Applies to all that passes `endpoint`. Conditions at a server's address add to those of each client.
  void set_conditions(Address endpoint, const LinkConditions& conditions);
  /// Shows each message to `tap` before any fault applies. Returning false loses the message.
  /// The tap must not call a transport.
  void set_tap(std::function<bool(const Datagram&)> tap);

 private:
  std::shared_ptr<detail::MemoryRouter> router_;
};

}  // namespace netcore
