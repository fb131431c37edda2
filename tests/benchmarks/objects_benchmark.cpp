// The server's CPU for 100 players who all see 100 wandering objects, beside the bare relay's for as many players.
// The players run in a child process, over loopback. Exits with 1 past twice the relay.
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <ctime>
#include <deque>
#include <filesystem>
#include <iostream>
#include <thread>

#include "netcore/client.hpp"
#include "netcore/server.hpp"
#include "support/objects.hpp"
#include "support/process.hpp"

namespace {

using namespace netcore;
using namespace std::chrono_literals;
using test_support::Objects;

constexpr int players = 100;
constexpr std::size_t many_objects = 100;
constexpr int rounds = 3;
constexpr std::chrono::seconds run_time{4};
constexpr double limit = 2;

[[noreturn]] void play(Address server) {
  std::deque<Client<Objects>> clients;
  while (clients.size() < players) {
    clients.emplace_back(
        ClientOptions{.address = to_string(server), .mode = Mode::state, .tuning = {.predict = false}});
  }
  for (const Time end = now() + 30s; now() < end; std::this_thread::sleep_for(10ms)) {
    for (Client<Objects>& client : clients) client.update(now());
  }
  std::_Exit(0);
}

void serve(Server& server, Duration duration) {
  for (const Time end = now() + duration; now() < end; server.wait()) {
    server.update(now());
    while (server.poll()) continue;
  }
}

// Microseconds for each player and tick.
double measure_server(std::size_t objects) {
  Server server{
      {.bind = "127.0.0.1",
       .port = 0,
       .limits = {
           .connections_per_address = players, .seats_per_address = players, .handshakes_per_second = 4 * players}}};
  server.host(test_support::ObjectMover{objects, {test_support::Motion::wander}}, {},
              {.rooms = {.size = players, .modes = Mode::state}});
  const pid_t child = fork();
  if (child < 0) throw std::runtime_error{"the players' process could not start"};
  if (child == 0) play(server.address());
  serve(server, 3s);

  const ServerStats before = server.stats();
  const std::clock_t start = std::clock();
  serve(server, run_time);
  const double microseconds = 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  const ServerStats after = server.stats();
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);

  // A server that sends less than it should, or is sent less, looks cheaper than it is.
  const auto player_ticks = static_cast<double>(after.ticks - before.ticks) * players;
  const double bits = 8 * static_cast<double>(after.state_bytes - before.state_bytes) / player_ticks;
  const auto received = static_cast<double>(after.traffic.datagrams_received - before.traffic.datagrams_received);
  if (before.players < players || received < 0.9 * player_ticks || bits < 15.0 * static_cast<double>(objects)) {
    throw std::runtime_error{"the players did not keep up: the machine is overloaded"};
  }
  return microseconds / player_ticks;
}

double measure_relay(const std::filesystem::path& program) {
  test_support::Process relay{{program.string(), "enet", std::to_string(players), std::to_string(run_time.count())}};
  if (relay.wait() != 0) throw std::runtime_error{relay.last_error_line()};
  return std::stod(relay.output());
}

}  // namespace

int main(int /*argc*/, char** argv) try {
  std::vector<double> relay;
  std::vector<double> empty;
  std::vector<double> server;
  for (int round = 0; round < rounds; ++round) {
    relay.push_back(measure_relay(std::filesystem::path{argv[0]}.replace_filename("bare-relay")));
    empty.push_back(measure_server(0));
    server.push_back(measure_server(many_objects));
  }
  std::ranges::sort(relay);
  std::ranges::sort(empty);
  std::ranges::sort(server);
  const double ratio = server[rounds / 2] / relay[rounds / 2];
  std::cout.precision(3);
  std::cout << "bare ENet relay: " << relay[rounds / 2] << " µs for each player and tick\n"
            << "state feed, no objects: " << empty[rounds / 2] << " µs, " << empty[rounds / 2] / relay[rounds / 2]
            << " times the relay\n"
            << "state feed, 100 objects: " << server[rounds / 2] << " µs, " << ratio
            << " times the relay; the limit is " << limit << '\n';
  return ratio <= limit ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "objects-benchmark: " << error.what() << '\n';
  return 1;
}
