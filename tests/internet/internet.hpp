// Several servers, their clients and a rendezvous server, in virtual time, behind NATs and on cables that can be cut.
#pragma once

#include <gmock/gmock.h>

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "netcore/memory_network.hpp"
#include "netcore/netcore.hpp"
#include "netcore/rendezvous.hpp"
#include "support/files.hpp"

namespace internet_test {

using namespace netcore;
using namespace std::chrono_literals;
using ::testing::HasSubstr;
using Kind = ServerEvent::Kind;

// Each player numbers their commands, and is sent each number back. A gap or a repeat shows in the world.
struct Count {
  static constexpr GameId id{"count", 1};

  struct Entity {
    int place = 0;
    int last_number = 0;
    int slips = 0;

    void serialize(auto& archive) { archive(place, last_number, slips); }
  };
  using Input = std::int8_t;
  using Command = int;  // below 0 it is chat
  using Event = int;
  using Shared = int;  // the server's own commands, and the chat

  static void step(World<Count>& world, const Frame<Count>& frame) {
    for (const auto& join : frame.joins()) world.spawn(join.player, {});
    for (const PlayerId player : frame.leaves()) world.despawn_all(player);
    for (auto& [entity_id, entity] : world.entities()) entity.place += frame.input(entity_id.spawner);
    for (const auto& [player, number] : frame.commands()) {
      Entity* entity = number > 0 ? world.find({player, 1}) : nullptr;
      if (!entity) {
        ++world.shared;
        continue;
      }
      entity->slips += std::exchange(entity->last_number, number) == number - 1 ? 0 : 1;
      world.emit_reliable(number, {.owner = player});
    }
  }

  static bool is_chat(const Command& number) { return number < 0; }
};

enum class Nat : std::uint8_t { none, ordinary, random_ports };

class Internet : public ::testing::Test {
 public:
  struct Machine {
    std::uint32_t host = 0;
    Nat nat = Nat::none;
    Duration delay{};  // to the middle of the network
    bool cut = false;
    int generation = 0;  // raising it makes the NAT forget its ports
    std::uint16_t last_port = 40'000;
  };

  struct Host {
    Machine* machine = nullptr;
    ServerOptions options;
    LobbyOptions lobby{.rooms = {.size = 40, .modes = Mode::both}};
    std::function<void(Server&)> host_game;
    bool calls_cut = false;  // those that it makes to other servers
    std::optional<Server> server;
    std::vector<ServerEvent> events;

    Server* operator->() { return &server.value(); }
    [[nodiscard]] std::string address() const { return to_string(Address{machine->host, options.port}); }
    [[nodiscard]] std::vector<std::string> texts(Kind kind) const;
    [[nodiscard]] const World<Count>& world() { return server->room<Count>("main").value().world(); }
  };

  struct Guest {
    Machine* machine = nullptr;
    std::optional<Client<Count>> client;
    bool counts = false;  // sends a command ten times a second
    int sent = 0;
    std::vector<int> echoes;
    std::vector<std::string> warnings;
    Tick tick;
    Time ticked_at;
    Duration longest_wait{};

    Client<Count>* operator->() { return &client.value(); }
  };

  Machine& add_machine(Nat nat = Nat::none, Duration delay = 25ms);
  // Not started yet.
  Host& add_host(Machine& machine, ServerOptions options = {});
  Host& start(Host& host);
  Guest& add_guest(Machine& machine, ClientOptions options);
  void start_rendezvous(const RendezvousLimits& limits = {});
  std::shared_ptr<DatagramSocket> socket_on(Machine& machine, std::uint16_t port = 0, const bool* cut = nullptr);

  void run(Duration duration);
  bool run_until(const std::function<bool()>& done, Duration limit = 10s);
  bool plays(Guest& guest, Duration limit = 5s);
  // Its commands were all applied, once and in order, and it has been told of each.
  void expect_whole(Guest& guest, Host& host);

  static constexpr Address rendezvous_address{0x09090909, default_rendezvous_port};
  const std::string rendezvous_name = to_string(rendezvous_address);

  MemoryNetwork network;
  Time now{1h};
  std::deque<Machine> machines;
  std::optional<RendezvousServer> rendezvous;
  std::deque<test_support::TempDir> folders;
  std::deque<Host> hosts;
  std::deque<Guest> guests;
  std::map<std::int64_t, int> times_sealed;  // by tick of the room "main", on all servers

 private:
  class Port;

  void update(Host& host);
  void update(Guest& guest) const;
};

}  // namespace internet_test

extern template netcore::CompiledRules netcore::make_rules(internet_test::Count);
