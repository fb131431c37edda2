#include "netcore/memory_network.hpp"

#include <cstdint>
#include <utility>

#include "transport/enet_transport.hpp"
#include "transport/link_rules.hpp"
#include "transport/memory_router.hpp"

namespace netcore {
namespace {

using Role = detail::MemoryRouter::Role;

// It is not told its server's limits, so it sets none of its own. Nothing in it may go by the real clock.
EnetOptions memory_options(detail::MemoryRouter& router, const Address& address, Role role) {
  return {.is_server = role == Role::server,
          .sockets = {router.open(address, role)},
          .max_per_address = max_enet_links,
          .max_half_open = max_enet_links,
          .connects_per_second = UINT32_MAX,
          .datagrams_per_second = UINT32_MAX,
          .max_backlog = SIZE_MAX,
          .receive_time = std::nullopt,
          .seed = router.next_seed()};
}

}  // namespace

MemoryNetwork::MemoryNetwork(std::uint64_t seed) : router_(std::make_shared<detail::MemoryRouter>(seed)) {}

std::unique_ptr<Transport> MemoryNetwork::listen(Address address) {
  EnetOptions options = memory_options(*router_, dialable(address), Role::server);
  options.max_links = max_enet_links;
  return open_enet(std::move(options));
}

std::unique_ptr<Transport> MemoryNetwork::open(LinkConditions conditions) {
  const Address address = router_->fresh_address();
  router_->set_conditions(address, conditions);
  return open_enet(memory_options(*router_, address, Role::client));
}

std::shared_ptr<DatagramSocket> MemoryNetwork::socket(std::optional<Address> address) {
  return router_->open(address ? dialable(*address) : router_->fresh_address(), Role::client);
}

void MemoryNetwork::set_conditions(Address endpoint, const LinkConditions& conditions) {
  router_->set_conditions(dialable(endpoint), conditions);
}

void MemoryNetwork::set_tap(std::function<bool(const Datagram&)> tap) { router_->set_tap(std::move(tap)); }

}  // namespace netcore
