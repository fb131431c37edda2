// Ticks a room of 1,000 entities. It prints the mean microseconds of CPU, which the ticks that hash the world dominate;
// those of the median tick, which only steps; and a sum of the last world.
//   bindings_benchmark cpp|c
#include <algorithm>
#include <ctime>
#include <iostream>
#include <netcore/memory_network.hpp>
#include <netcore/netcore.hpp>

#include "drift.h"

namespace {

constexpr std::int64_t ticks = 20'000;
constexpr std::int64_t tick_nanoseconds = 50'000'000;

struct Drift {
  static constexpr netcore::GameId id{"drift", 1};

  struct Entity {
    std::int32_t x = 0, y = 0, vx = 0, vy = 0;

    void serialize(auto& archive) {
      using netcore::field;
      archive(field("x", x), field("y", y), field("vx", vx), field("vy", vy));
    }
  };

  static void step(netcore::World<Drift>& world, const netcore::Frame<Drift>& /*frame*/) {
    for (std::int32_t index = 0; world.tick().value == 1 && index < drift_particles; ++index) {
      world.spawn({index, -index, index % 37 - 18, index % 41 - 20});
    }
    for (auto& [key, one] : world.entities()) {
      one.x += one.vx;
      one.y += one.vy;
      if (one.x < -drift_wall || one.x > drift_wall) one.vx = -one.vx;
      if (one.y < -drift_wall || one.y > drift_wall) one.vy = -one.vy;
    }
  }
};

// The first half warms up, as it must in C#.
void time_ticks(const auto& update) {
  std::clock_t start = 0;
  std::vector<std::chrono::duration<double, std::micro>> each(ticks);
  for (std::int64_t tick = 0; tick < 2 * ticks; ++tick) {
    if (tick == ticks) start = std::clock();
    const netcore::Time before = netcore::now();
    update(tick * tick_nanoseconds);
    each[static_cast<std::size_t>(tick % ticks)] = netcore::now() - before;
  }
  std::cout << 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / ticks << ' ';
  std::sort(each.begin(), each.end());
  std::cout << each[ticks / 2].count() << ' ';
}

std::int64_t run_cpp() {
  netcore::MemoryNetwork network;
  netcore::Server server{{.seed = 1}, network.listen(netcore::resolve("127.0.0.1"))};
  server.host(Drift{}, {}, {.rooms = {.room_expiry = {}}});
  const auto room = server.open_room<Drift>("main");
  time_ticks([&](std::int64_t now) { server.update(netcore::Time{netcore::Duration{now}}); });
  std::int64_t sum = room.world().tick().value;
  for (const auto& [key, one] : room.world().entities()) sum += one.x + one.y;
  return sum;
}

void must(netcore_result result) {
  if (result != NETCORE_OK) throw std::runtime_error{netcore_error()};
}

std::int64_t run_c() {
  netcore_handle game = 0, server = 0, room = 0;
  netcore_server_options options{sizeof options};
  netcore_room_options rooms{sizeof rooms};
  must(drift_create(&game));
  must(netcore_default_server_options(&options));
  must(netcore_default_room_options(&rooms));
  must(netcore_network_create(1, &options.network));
  options.seed = 1;
  rooms.room_expiry = -1;
  must(netcore_server_create(&options, &server));
  must(netcore_server_host(server, game, nullptr, nullptr, &rooms));
  must(netcore_room_open(server, game, "main", nullptr, nullptr, nullptr, 0, &room));
  time_ticks([&](std::int64_t now) { must(netcore_update(server, now)); });
  netcore_world world{sizeof world};
  must(netcore_read_world(room, NETCORE_WHICH_CONFIRMED, NETCORE_MODE_AUTOMATIC, &world));
  std::int64_t sum = world.tick;
  for (const auto& one : std::span{static_cast<const Drift::Entity*>(world.entities.values), world.entities.count}) {
    sum += one.x + one.y;
  }
  return sum;
}

}  // namespace

int main(int count, char** words) {
  const std::int64_t sum = count > 1 && std::string_view{words[1]} == "c" ? run_c() : run_cpp();
  std::cout << sum << '\n';
}
