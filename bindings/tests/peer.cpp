// The C++ side of languages_test.py, which says what each command does.
#include <iostream>
#include <map>
#include <netcore/link_simulator.hpp>
#include <netcore/memory_network.hpp>
#include <netcore/replay.hpp>
#include <set>

#include "../example/sumo.hpp"

namespace {

using namespace std::chrono_literals;
using netcore::Mode;

// As netcore.h defines it.
std::uint32_t checksum(const Sumo::World& world) {
  std::uint32_t sum = 2'166'136'261;
  const auto add = [&sum](const auto& value) {
    for (const std::byte byte : netcore::to_bytes(value))
      sum = (sum ^ std::to_integer<std::uint32_t>(byte)) * 16'777'619;
  };
  add(world.shared);
  for (const auto& [id, entity] : world.entities()) {
    add(id);
    add(entity);
  }
  return sum;
}

void host(int players) {
  netcore::Server server{{.bind = "127.0.0.1", .port = 0, .seed = 1}};
  server.host(Sumo{}, {}, {.rooms = {.tick_rate = 30, .room_expiry = {}}});
  const auto room = server.open_room<Sumo>("main");
  std::cout << to_string(server.invite()) << std::endl;
  for (netcore::Tick shown; players > 0; server.wait()) {
    server.update(netcore::now());
    if (std::exchange(shown, room.world().tick()) != shown)
      std::cout << shown.value << ' ' << checksum(room.world()) << '\n';
    while (const auto event = server.poll()) players -= event->kind == netcore::ServerEvent::Kind::player_left;
  }
}

void join(const std::string& address, Mode mode, std::size_t players) {
  const netcore::Invite invite = netcore::parse_invite(address);
  netcore::LinkSimulator link{netcore::resolve(invite.address), netcore::LinkConditions::even(60ms, 0.15)};
  netcore::Client<Sumo> client{{.address = to_string(link.address()), .mode = mode, .server_key = invite.key}};
  const auto update = [&] {
    client.wait(2ms);
    link.update(netcore::now());
    client.update(netcore::now());
  };
  Sumo::Input input;
  for (int stage = 0; stage < 3; ++stage) {
    if (stage == 1) client.set_mode(mode = mode == Mode::frame ? Mode::state : Mode::frame);
    if (stage == 2) {
      client.disconnect();
      client.rejoin();
    }
    for (std::set<std::int64_t> seen; seen.size() < 30; update()) {
      const Sumo::World* world = client.confirmed();
      if (!world || client.status() != netcore::Status::playing || mode_of(client.main_feed()) != mode) continue;
      if (world->players().size() >= players) players = 0;
      const std::int64_t tick = world->tick().value;
      if (players > 0 || !seen.insert(tick).second) continue;
      std::cout << stage << ' ' << name_of(mode) << ' ' << client.player().value << ' ' << tick << ' '
                << checksum(*world) << ' ' << client.stats().desyncs << ' ' << client.stats().loss_down << '\n';
      input.x = static_cast<int>(tick / 7 % 3 - 1);
      input.y = static_cast<int>(tick / 11 % 3 - 1);
      if (tick % 13 == 0) input.dash.press();
      client.set_input(input);
    }
  }
  client.leave();
  for (const netcore::Time end = netcore::now() + 1s; netcore::now() < end;) update();
}

// Four players stumble about for more than a round, and the events show that every rule was used.
void record(const std::string& path) {
  netcore::MemoryNetwork network;
  netcore::Server server{{.seed = 1}, network.listen(netcore::resolve("127.0.0.1"))};
  server.host(Sumo{}, {}, {.rooms = {.tick_rate = 30}});
  std::vector<netcore::Client<Sumo>> clients;
  std::vector<Sumo::Input> inputs(4);
  for (const std::string& file : {path, {}, {}, {}}) {
    clients.emplace_back(netcore::ClientOptions{.catch_up_time = {}, .replay_file = file}, Sumo{}, network.open());
  }
  netcore::Dice dice{1};
  std::map<Sumo::What, int> events;
  for (netcore::Time now; now < netcore::Time{70s}; now += 20ms) {
    server.update(now);
    if (now == netcore::Time{65s}) clients.back().leave();
    for (std::size_t index = 0; index < clients.size(); ++index) {
      if (dice.one_in(25)) inputs[index] = {dice.between(-1, 1), dice.between(-1, 1), inputs[index].dash};
      if (dice.one_in(50)) inputs[index].dash.press();
      clients[index].set_input(inputs[index]);
      clients[index].update(now);
    }
    while (const auto fired = clients.front().poll_event()) ++events[fired->event.what];
  }
  for (const Sumo::What what : {Sumo::What::bump, Sumo::What::coin, Sumo::What::fall}) std::cout << events[what] << ' ';
  std::cout << clients.front().confirmed()->shared.champion << '\n';
}

void play(const std::string& path) {
  netcore::Replay<Sumo> replay{path};
  while (replay.step()) {
    std::cout << replay.tick().value << ' ' << checksum(replay.world());
    for (const Sumo::Event& event : replay.events()) {
      std::cout << ' ' << static_cast<int>(event.what) << ' ' << event.x.floor() << ' ' << event.y.floor();
    }
    std::cout << '\n';
  }
}

}  // namespace

int main(int count, char** words) {
  const std::vector<std::string> arguments{words, words + count};
  const std::string& command = arguments.at(1);
  if (command == "host") host(std::stoi(arguments.at(2)));
  if (command == "join")
    join(arguments.at(2), arguments.at(3) == "frame" ? Mode::frame : Mode::state, std::stoul(arguments.at(4)));
  if (command == "record") record(arguments.at(2));
  if (command == "play") play(arguments.at(2));
}
