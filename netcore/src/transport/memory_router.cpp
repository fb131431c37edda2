#include "transport/memory_router.hpp"

#include <stdexcept>
#include <utility>

#include "transport/enet_wire.hpp"
#include "transport/link_rules.hpp"

namespace netcore::detail {
namespace {

constexpr std::uint32_t client_network = 0x0a800000;  // 10.128.0.0
constexpr std::uint16_t client_port = 50000;

}  // namespace

class MemoryRouter::Socket final : public DatagramSocket {
 public:
  Socket(std::shared_ptr<MemoryRouter> router, Endpoint& endpoint) : router_{std::move(router)}, endpoint_{endpoint} {}

  ~Socket() override {
    endpoint_.role.reset();
    endpoint_.inbox.clear();
  }

  void update(Time now) override { now_ = now; }

  std::optional<Received> receive() override {
    auto& inbox = endpoint_.inbox;
    while (!inbox.empty() && inbox.begin()->first <= now_) {
      received_ = std::move(inbox.extract(inbox.begin()).mapped());
      const bool cut = endpoint_.conditions.cut || received_.from->conditions.cut;
      if (!cut) return Received{{received_.from->address}, received_.bytes};
    }
    return std::nullopt;
  }

  void send(const Path& path, ByteView bytes) override {
    router_->route(endpoint_, router_->endpoint(path.remote), bytes, now_);
  }

  // Virtual time does not pass by waiting.
  void prepare_wait(WaitSet& set) const override { set.limit = {}; }
  [[nodiscard]] Address address() const override { return endpoint_.address; }

 private:
  std::shared_ptr<MemoryRouter> router_;
  Endpoint& endpoint_;
  InFlight received_;
  Time now_{};
};

std::shared_ptr<DatagramSocket> MemoryRouter::open(const Address& address, Role role) {
  Endpoint& place = endpoint(address);
  if (place.role) throw std::runtime_error("cannot listen on " + to_string(address) + ": the port is in use");
  place.role = role;
  return std::make_shared<Socket>(shared_from_this(), place);
}

Address MemoryRouter::fresh_address() {
  Address address{.port = client_port};
  do {
    address.host = client_network + ++clients_made_;
  } while (endpoints_.contains(address));
  return address;
}

void MemoryRouter::set_conditions(const Address& address, const LinkConditions& conditions) {
  endpoint(address).conditions = checked(conditions);
}

MemoryRouter::Endpoint& MemoryRouter::endpoint(const Address& address) {
  if (const auto found = endpoints_.find(address); found != endpoints_.end()) return found->second;
  return endpoints_.emplace(address, Endpoint{address, FaultModel{next_seed()}, FaultModel{next_seed()}}).first->second;
}

void MemoryRouter::route(Endpoint& from, Endpoint& to, ByteView datagram, Time now) {
  Bytes tapped;
  if (tap_) {
    datagram = tapped = filter_messages(datagram, [&](Channel channel, ByteView message) {
      return tap_({from.address, to.address, channel, message});
    });
  }
  if (datagram.empty() || !to.role || from.conditions.cut || to.conditions.cut) return;

  const auto direction = from.role == Role::server ? &LinkConditions::down : &LinkConditions::up;
  const std::size_t size = wire_size(to.address, datagram);
  for (const Time midway : from.outward.carry(from.conditions.*direction, now, size)) {
    for (const Time due : to.inward.carry(to.conditions.*direction, midway, size)) {
      to.inbox.emplace(due, InFlight{&from, Bytes(datagram.begin(), datagram.end())});
    }
  }
}

}  // namespace netcore::detail
