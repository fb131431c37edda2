#include "internet.hpp"

#include <numeric>

template netcore::CompiledRules netcore::make_rules(internet_test::Count);

namespace internet_test {

// A socket as the internet sees it. A NAT lets in only what comes from where it has sent to.
class Internet::Port final : public DatagramSocket {
 public:
  Port(Internet& internet, Machine& machine, std::uint16_t port, const bool* cut)
      : internet_{internet}, machine_{machine}, port_{port == 0 ? ++machine.last_port : port}, cut_{cut} {
    if (machine.nat == Nat::none) mapping_for({});
  }

  void update(Time time) override {
    if (std::exchange(generation_, machine_.generation) != generation_) mappings_.clear();
    for (auto& [remote, mapping] : mappings_) mapping.socket->update(time);
  }

  std::optional<Received> receive() override {
    for (auto& [remote, mapping] : mappings_) {
      while (const auto datagram = mapping.socket->receive()) {
        const Address& from = datagram->path.remote;
        if ((machine_.nat == Nat::none || mapping.sent_to.contains(from)) && passes(from)) return datagram;
      }
    }
    return std::nullopt;
  }

  void send(const Path& path, ByteView bytes) override {
    if (!passes(path.remote)) return;
    Mapping& mapping = mapping_for(machine_.nat == Nat::random_ports ? path.remote : Address{});
    mapping.sent_to.insert(path.remote);
    mapping.socket->send(path, bytes);
  }

  void prepare_wait(WaitSet& set) const override { set.limit = {}; }
  [[nodiscard]] Address address() const override {
    return {machine_.nat == Nat::none ? machine_.host : 0xc0a80002, port_};
  }

 private:
  struct Mapping {
    std::shared_ptr<DatagramSocket> socket;
    std::set<Address> sent_to;
  };

  [[nodiscard]] bool passes(const Address& other) const {
    return !(cut_ && *cut_) && (!machine_.cut || other.host == machine_.host);
  }

  Mapping& mapping_for(const Address& remote) {
    Mapping& mapping = mappings_[remote];
    if (mapping.socket) return mapping;
    const Address outside{machine_.host, machine_.nat == Nat::none ? port_ : ++machine_.last_port};
    mapping.socket = internet_.network.socket(outside);
    mapping.socket->update(internet_.now);
    internet_.network.set_conditions(outside, LinkConditions::even(2 * machine_.delay));
    return mapping;
  }

  Internet& internet_;
  Machine& machine_;
  std::uint16_t port_;
  const bool* cut_;
  int generation_ = machine_.generation;
  std::map<Address, Mapping> mappings_;
};

std::vector<std::string> Internet::Host::texts(Kind kind) const {
  std::vector<std::string> found;
  for (const ServerEvent& event : events) {
    if (event.kind == kind) found.push_back(event.text);
  }
  return found;
}

Internet::Machine& Internet::add_machine(Nat nat, Duration delay) {
  return machines.emplace_back(Machine{0x0b000001 + static_cast<std::uint32_t>(machines.size()), nat, delay});
}

std::shared_ptr<DatagramSocket> Internet::socket_on(Machine& machine, std::uint16_t port, const bool* cut) {
  return std::make_shared<Port>(*this, machine, port, cut);
}

Internet::Host& Internet::add_host(Machine& machine, ServerOptions options) {
  return hosts.emplace_back(Host{.machine = &machine, .options = std::move(options)});
}

Internet::Host& Internet::start(Host& host) {
  host.server.reset();
  ServerOptions options = host.options;
  options.bind.clear();
  options.sockets = {socket_on(*host.machine, host.options.port)};
  options.open_socket = [this, &host] { return socket_on(*host.machine, 0, &host.calls_cut); };
  host.server.emplace(std::move(options));
  host.host_game ? host.host_game(*host.server) : host->host(Count{}, {}, host.lobby);
  return host;
}

Internet::Guest& Internet::add_guest(Machine& machine, ClientOptions options) {
  options.socket = socket_on(machine);
  options.catch_up_time.reset();
  Guest& guest = guests.emplace_back(Guest{.machine = &machine});
  guest.client.emplace(std::move(options));
  return guest;
}

void Internet::start_rendezvous(const RendezvousLimits& limits) {
  rendezvous.reset();
  rendezvous.emplace(network.socket(rendezvous_address), limits);
  network.set_conditions(rendezvous_address, LinkConditions::even(50ms));
}

void Internet::update(Host& host) {
  std::optional<AnyRoom> room = host->any_room("main");
  const std::uint64_t ticks_before = host->stats().ticks;
  host->update(now);
  while (auto event = host->poll()) host.events.push_back(std::move(*event));

  const auto lobbies = host->lobbies();
  if (lobbies.front().game != "count" || lobbies.front().rooms.size() != 1 || !host->any_room("main")) return;
  const std::int64_t last = host.world().tick().value;
  for (auto ticks = static_cast<std::int64_t>(host->stats().ticks - ticks_before); ticks > 0; --ticks) {
    ++times_sealed[last - ticks + 1];
  }
}

void Internet::update(Guest& guest) const {
  if (guest.counts && !guest->players().empty() && now.time_since_epoch() % 100ms == 0ms) {
    guest->send(++guest.sent);
    guest->set_input(static_cast<std::int8_t>(guest.sent % 3));
  }
  guest->update(now);
  while (const auto fired = guest->poll_event()) guest.echoes.push_back(fired->event);
  while (const auto notice = guest->poll()) {
    if (const auto* warning = std::get_if<notice::Warning>(&*notice)) guest.warnings.push_back(warning->text);
  }
  const World<Count>* world = guest->confirmed();
  if (!world || std::exchange(guest.tick, world->tick()) == world->tick()) return;
  if (guest.ticked_at != Time{}) guest.longest_wait = std::max(guest.longest_wait, now - guest.ticked_at);
  guest.ticked_at = now;
}

bool Internet::run_until(const std::function<bool()>& done, Duration limit) {
  for (const Time end = now + limit; now < end && !done(); now += 5ms) {
    if (rendezvous) rendezvous->update(now);
    for (Host& host : hosts) {
      if (host.server) update(host);
    }
    for (Guest& guest : guests) {
      if (guest.client) update(guest);
    }
  }
  return done();
}

void Internet::run(Duration duration) {
  run_until([] { return false; }, duration);
}

bool Internet::plays(Guest& guest, Duration limit) {
  const Time began = now;
  return run_until([&] { return guest->status() == Status::playing && guest.ticked_at > began; }, limit);
}

void Internet::expect_whole(Guest& guest, Host& host) {
  ASSERT_EQ(guest->status(), Status::playing) << (guest->why_out() ? guest->why_out()->text : "");
  const Count::Entity* entity = host.world().find({guest->player(), 1});
  ASSERT_TRUE(entity);
  EXPECT_EQ(entity->last_number, guest.sent);
  EXPECT_EQ(entity->slips, 0);
  std::vector<int> numbers(static_cast<std::size_t>(guest.sent));
  std::iota(numbers.begin(), numbers.end(), 1);
  EXPECT_EQ(guest.echoes, numbers);
  EXPECT_EQ(guest->stats().desyncs, 0);
}

}  // namespace internet_test
