// A whole networked game: two runners race to a line. One client starts in frame sync and one in state sync, and
// halfway they swap.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>

#include <netcore/netcore.hpp>

using namespace std::chrono_literals;

struct Race {
  static constexpr netcore::GameId id{"race", 1};
  static constexpr int length = 60;

  struct Input {
    int pace = 0;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(netcore::field("pace", pace, 0, 3));
    }
  };

  struct Entity {
    int distance = 0;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(netcore::field("distance", distance, 0, length));
    }
  };

  static void step(netcore::World<Race>& world, const netcore::Frame<Race>& frame) {
    for (const auto& join : frame.joins()) world.spawn(join.player, {});
    for (const netcore::PlayerId player : frame.leaves()) world.despawn_all(player);
    for (auto& [entity, runner] : world.entities()) {
      runner.distance = std::min(length, runner.distance + frame.input(entity.spawner).pace);
    }
  }
};

// How far both runners have come, in a world that has them both.
int total_distance(const netcore::World<Race>* world) {
  if (!world || world->entities().size() != 2) return 0;
  return world->entities()[0].value.distance + world->entities()[1].value.distance;
}

int main() {
  netcore::Server server{{.bind = "127.0.0.1", .port = 0}};
  server.host(Race{});
  const netcore::RoomHandle<Race> room = server.open_room<Race>("main");

  const std::string address = to_string(server.address());
  netcore::Client<Race> hare{{.address = address, .mode = netcore::Mode::frame}};
  netcore::Client<Race> tortoise{{.address = address, .mode = netcore::Mode::state}};
  hare.set_input({.pace = 3});
  tortoise.set_input({.pace = 2});

  for (const netcore::Time limit = netcore::now() + 30s; netcore::now() < limit; server.wait(2ms)) {
    server.update(netcore::now());
    hare.update(netcore::now());
    tortoise.update(netcore::now());

    const int truth = total_distance(&room.world());
    if (truth >= Race::length) {
      hare.set_mode(netcore::Mode::state);
      tortoise.set_mode(netcore::Mode::frame);
    }

    const bool swapped = hare.main_feed() == netcore::Feed::state && tortoise.main_feed() == netcore::Feed::frame;
    const bool agree = total_distance(hare.confirmed()) == truth && total_distance(tortoise.confirmed()) == truth;
    if (truth == 2 * Race::length && swapped && agree) {
      std::puts("Both runners finished, and the server and both clients agree.");
      return hare.stats().desyncs + tortoise.stats().desyncs == 0 ? 0 : 1;
    }
  }
  std::puts("The clients never agreed with the server.");
  return 1;
}
