#include "netcore/link_simulator.hpp"

#include <map>
#include <stdexcept>

#include "platform/udp_socket.hpp"
#include "transport/fault_model.hpp"
#include "transport/link_rules.hpp"

namespace netcore {
namespace {

constexpr std::size_t max_clients = 1024;
constexpr std::size_t max_held = 65536;
constexpr std::size_t max_relayed = 4096;  // For each socket in one update, so that a flood cannot hold the caller.
constexpr std::chrono::minutes idle_limit{1};

}  // namespace

class LinkSimulator::Relay {
 public:
  Relay(Address server, LinkConditions first_conditions, std::uint64_t seed)
      : conditions(checked(first_conditions)), server_(dialable(server)), seeds_(seed) {}

  void update(Time now) {
    take_from_clients(now);
    for (auto& [address, client] : clients_) take_from_server(address, client, now);
    release(now);
    std::erase_if(clients_, [now](const auto& entry) { return now - entry.second.last_heard > idle_limit; });
  }

  [[nodiscard]] Address address() const { return front_.address(); }
  [[nodiscard]] Time next_due() const { return held_.empty() ? Time::max() : held_.begin()->first; }

  LinkConditions conditions;

 private:
  enum class Direction : std::uint8_t { up, down };

  struct Client {
    Client(Address local, FaultDice& seeds) : back(local), up(seeds.next()), down(seeds.next()) {}

    platform::UdpSocket back;
    FaultModel up;
    FaultModel down;
    Time last_heard{};
  };

  struct Held {
    Address client;
    Direction direction{};
    Bytes bytes;
  };

  void take_from_clients(Time now) {
    for (std::size_t read = 0; read < max_relayed; ++read) {
      const auto datagram = front_.receive();
      if (!datagram) return;
      Client* client = client_at(datagram->path.remote);
      if (client == nullptr) continue;
      client->last_heard = now;
      hold(datagram->path.remote, Direction::up, datagram->bytes, client->up, now);
    }
  }

  void take_from_server(Address address, Client& client, Time now) {
    for (std::size_t read = 0; read < max_relayed; ++read) {
      const auto datagram = client.back.receive();
      if (!datagram) return;
      if (datagram->path.remote == server_) hold(address, Direction::down, datagram->bytes, client.down, now);
    }
  }

  Client* client_at(Address address) {
    if (clients_.size() >= max_clients && !clients_.contains(address)) return nullptr;
    Address local = server_.is_loopback() ? server_ : any_address;
    local.port = 0;
    try {
      return &clients_.try_emplace(address, local, seeds_).first->second;
    } catch (const std::runtime_error&) {
      return nullptr;  // Out of sockets: the newcomer's datagram is lost, and the others play on.
    }
  }

  void hold(Address client, Direction direction, ByteView bytes, FaultModel& model, Time now) {
    if (conditions.cut || held_.size() >= max_held || bytes.size() > max_datagram_size) return;
    const LinkFaults& faults = direction == Direction::up ? conditions.up : conditions.down;
    for (const Time due : model.carry(faults, now, wire_size(server_, bytes))) {
      held_.emplace(due, Held{client, direction, Bytes(bytes.begin(), bytes.end())});
    }
  }

  void release(Time now) {
    if (conditions.cut) held_.clear();
    for (; next_due() <= now && !held_.empty(); held_.erase(held_.begin())) {
      const Held& datagram = held_.begin()->second;
      if (datagram.direction == Direction::down) {
        front_.send({datagram.client}, datagram.bytes);
      } else if (const auto client = clients_.find(datagram.client); client != clients_.end()) {
        client->second.back.send({server_}, datagram.bytes);
        client->second.back.flush();
      }
    }
    front_.flush();
  }

  Address server_;
  FaultDice seeds_;
  platform::UdpSocket front_{{.host = loopback_host}};
  std::map<Address, Client> clients_;
  std::multimap<Time, Held> held_;
};

LinkSimulator::LinkSimulator(Address server, LinkConditions conditions, std::uint64_t seed)
    : relay_(std::make_unique<Relay>(server, conditions, seed)) {}

LinkSimulator::LinkSimulator(LinkSimulator&& other) noexcept = default;
LinkSimulator& LinkSimulator::operator=(LinkSimulator&& other) noexcept = default;
LinkSimulator::~LinkSimulator() = default;

Address LinkSimulator::address() const { return relay_->address(); }
void LinkSimulator::set_conditions(const LinkConditions& conditions) { relay_->conditions = checked(conditions); }
const LinkConditions& LinkSimulator::conditions() const { return relay_->conditions; }
void LinkSimulator::update(Time now) { relay_->update(now); }
Time LinkSimulator::next_due() const { return relay_->next_due(); }

}  // namespace netcore
