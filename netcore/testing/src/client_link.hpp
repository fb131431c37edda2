// What joins one client of a match to the server.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "netcore/link_simulator.hpp"
#include "netcore/memory_network.hpp"

namespace netcore::detail {

using Interceptor = std::function<void(Channel, Bytes&)>;

// An endpoint on the memory network, or else a relay between real sockets.
class ClientLink {
 public:
  ClientLink(MemoryNetwork* network, Address server, std::uint64_t seed);

  // Null where the client is to open ENet itself. The transport keeps both references.
  std::unique_ptr<Transport> open_transport(const Time& network_time, const Interceptor& interceptor);
  // What the client connects to.
  [[nodiscard]] Address server_address() const { return relay_ ? relay_->address() : server_; }
  [[nodiscard]] Address client_address() const { return client_address_; }

  void set_conditions(const LinkConditions& conditions);
  [[nodiscard]] const LinkConditions& conditions() const { return conditions_; }
  void cut_until(Time time);
  void update(Time now);

 private:
  void apply();

  MemoryNetwork* network_;
  Address server_;
  Address client_address_;
  std::optional<LinkSimulator> relay_;
  LinkConditions conditions_;
  std::optional<Time> cut_until_;
};

}  // namespace netcore::detail
