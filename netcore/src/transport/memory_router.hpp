// The wires of a memory network: sockets, and the datagrams in flight between them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>

#include "netcore/memory_network.hpp"
#include "netcore/socket.hpp"
#include "transport/fault_model.hpp"

namespace netcore::detail {

/// Must be owned by a `std::shared_ptr`: its sockets keep it alive.
class MemoryRouter : public std::enable_shared_from_this<MemoryRouter> {
 public:
  /// Says which way is "up" for what a socket sends.
  enum class Role : std::uint8_t { client, server };

  explicit MemoryRouter(std::uint64_t seed) : seeds_(seed) {}

  /// Throws std::runtime_error while another socket has the address.
  std::shared_ptr<DatagramSocket> open(const Address& address, Role role);
  /// One that was never used before.
  Address fresh_address();
  std::uint64_t next_seed() { return seeds_.next(); }

  void set_conditions(const Address& address, const LinkConditions& conditions);
  void set_tap(std::function<bool(const Datagram&)> tap) { tap_ = std::move(tap); }

 private:
  class Socket;
  struct Endpoint;

  struct InFlight {
    const Endpoint* from = nullptr;
    Bytes bytes;
  };

  /// It outlives its socket, so that conditions stay set and datagrams can point at it.
  struct Endpoint {
    Address address;
    FaultModel outward;
    FaultModel inward;
    LinkConditions conditions;
    std::optional<Role> role;  ///< None while no socket is open.
    std::multimap<Time, InFlight> inbox;
  };

  Endpoint& endpoint(const Address& address);
  void route(Endpoint& from, Endpoint& to, ByteView datagram, Time now);

  FaultDice seeds_;
  std::map<Address, Endpoint> endpoints_;
  std::function<bool(const Datagram&)> tap_;
  std::uint32_t clients_made_ = 0;
};

}  // namespace netcore::detail
