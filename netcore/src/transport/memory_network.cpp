#include "netcore/memory_network.hpp"

#include <stdexcept>
#include <utility>

#include "transport/memory_transport.hpp"

namespace netcore {

class MemoryNetwork::Board : public Switchboard {
 public:
  using Switchboard::Switchboard;
};

MemoryNetwork::MemoryNetwork(std::uint64_t seed) : switchboard_(std::make_shared<Board>(seed)) {}

std::unique_ptr<Transport> MemoryNetwork::listen(Address address) {
  Site& site = switchboard_->site(address);
  if (site.occupied) throw std::runtime_error("cannot listen on " + to_string(address) + ": the port is in use");
  site.listening = true;
  return std::make_unique<MemoryTransport>(switchboard_, site);
}

std::unique_ptr<Transport> MemoryNetwork::open(LinkConditions conditions) {
  Site& site = switchboard_->fresh_site();
  site.conditions = checked(conditions);
  return std::make_unique<MemoryTransport>(switchboard_, site);
}

void MemoryNetwork::set_conditions(Address endpoint, const LinkConditions& conditions) {
  switchboard_->site(endpoint).conditions = checked(conditions);
}

void MemoryNetwork::set_tap(std::function<bool(const Datagram&)> tap) { switchboard_->set_tap(std::move(tap)); }

}  // namespace netcore
