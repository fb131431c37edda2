// Four players command armies of growing size, in virtual time. Frame sync sends their orders, so its bandwidth stays
// as it is. State sync sends what the orders did to each unit.
#include <cstdio>
#include <deque>

#include "netcore/memory_network.hpp"
#include "netcore/netcore.hpp"

namespace {

using namespace netcore;
using namespace std::chrono_literals;

constexpr int players = 4;
constexpr int squads = 5;
constexpr Duration warm_up = 5s;
constexpr Duration measured = 20s;

struct Army {
  static constexpr GameId id{"army", 1};
  using Settings = int;  // units for each player

  struct Entity {
    Vec2 position;
    Vec2 goal;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(position, goal);
    }
  };

  struct Command {
    std::uint32_t squad = 0;
    Vec2 goal;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(squad, goal);
    }
  };

  static void step(World<Army>& world, const Frame<Army>& frame) {
    for (const auto& join : frame.joins()) {
      for (int unit = 0; unit < world.settings(); ++unit) world.spawn(join.player, {});
    }
    for (auto& [unit_id, unit] : world.entities()) {
      for (const auto& [player, order] : frame.commands()) {
        if (unit_id.spawner != player || unit_id.serial % squads != order.squad) continue;
        const auto rank = static_cast<int>(unit_id.serial / squads);
        unit.goal = order.goal + Vec2{Fixed{rank % 10}, Fixed{rank / 10}};
      }
      coast(unit);
    }
  }

  // With this, state sync pays only for the units that were given a new goal: its best case.
  static void coast(Entity& unit) {
    constexpr Fixed pace = Fixed::ratio(1, 5);
    const Vec2 way = unit.goal - unit.position;
    unit.position += {std::clamp(way.x, -pace, pace), std::clamp(way.y, -pace, pace)};
  }
};

// Bytes a second that the server sends to one player, with headers. Each player gives two orders a second.
double bandwidth(Mode mode, int units) {
  MemoryNetwork network;
  Server server{{.seed = 1}, network.listen({1, default_port})};
  server.host(Army{}, units / players);
  std::deque<Client<Army>> clients;
  while (clients.size() < players) {
    clients.emplace_back(ClientOptions{.address = to_string(server.address()), .mode = mode, .catch_up_time = {}},
                         Army{}, network.open(LinkConditions::even(100ms)));
  }

  Dice dice{1};
  std::uint64_t sent_before = 0;
  for (Duration time{}; time < warm_up + measured; time += 25ms) {
    if (time == warm_up) sent_before = server.stats().traffic.bytes_sent;
    server.update(Time{1h} + time);
    for (Client<Army>& client : clients) {
      if (time >= warm_up && time % 500ms == 0s) {
        const Vec2 goal{Fixed{dice.between(0, 200)}, Fixed{dice.between(0, 200)}};
        client.send({static_cast<std::uint32_t>(dice.between(0, squads - 1)), goal});
      }
      client.update(Time{1h} + time);
    }
  }
  for (const Client<Army>& client : clients) {
    if (std::ssize(client.confirmed()->entities()) != units || client.stats().desyncs > 0) return -1;
  }
  return static_cast<double>(server.stats().traffic.bytes_sent - sent_before) / players /
         static_cast<double>(measured / 1s);
}

}  // namespace

int main() {
  std::puts("units  frame sync  state sync   (bytes a second to each of four players)");
  double smallest = 0;
  bool holds = true;
  for (const int units : {20, 200, 2000}) {
    const double frame = bandwidth(Mode::frame, units);
    const double state = bandwidth(Mode::state, units);
    std::printf("%5d  %10.0f  %10.0f\n", units, frame, state);
    if (smallest == 0) smallest = frame;
    holds = holds && frame > 0 && state > 0 && frame < smallest * 1.02;
  }
  return holds ? 0 : 1;
}
