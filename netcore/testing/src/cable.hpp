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
class Cable {
 public:
  Cable(MemoryNetwork* network, Address server, std::uint64_t seed);

  // Null where the client is to open ENet itself. The transport keeps both references.
  std::unique_ptr<Transport> plug_in(const Time& network_time, const Interceptor& interceptor);
  // What the client connects to.
  [[nodiscard]] Address far_end() const { return relay_ ? relay_->address() : server_; }
  [[nodiscard]] Address near_end() const { return near_end_; }

  void set_conditions(const LinkConditions& conditions);
  [[nodiscard]] const LinkConditions& conditions() const { return conditions_; }
  void cut_until(Time time);
  void update(Time now);

 private:
  void apply();

  MemoryNetwork* network_;
  Address server_;
  Address near_end_;
  std::optional<LinkSimulator> relay_;
  LinkConditions conditions_;
  std::optional<Time> cut_until_;
};

}  // namespace netcore::detail
