// What an update of Duel's client costs when it takes eight ticks back and plays them again. The time is that of the
// whole call: the packet, the confirmed step, the hash for the relay, the copies and the game's own rules.
#include <algorithm>
#include <cstdio>
#include <deque>
#include <vector>

#include "duel/duel.hpp"
#include "netcore/memory_network.hpp"

namespace {

using namespace netcore;
using namespace std::chrono_literals;

constexpr int depth = 8;
constexpr Duration picture = Duration{1s} / 60;
constexpr double budget_percent = 5;

std::vector<Duration> time_rollbacks() {
  MemoryNetwork network;
  Server server{{.seed = 1}, network.listen({1, default_port})};
  server.host_relay({});
  std::deque<duel::Client> clients;
  while (clients.size() < 2) {
    clients.emplace_back(
        ClientOptions{.address = to_string(server.address()), .join = JoinOptions{.wishes = duel::room_wishes}},
        duel::Duel{}, network.open(LinkConditions::even(130ms)));
  }

  std::vector<Duration> times;
  Dice dice{1};
  for (Time time{1h}; time < Time{1h + 2min}; time += picture / 4) {
    server.update(time);
    for (duel::Client& client : clients) {
      duel::play(client, dice, time);
      const FeedStats& feed = client.stats().frame;
      const Tick confirmed = feed.confirmed;
      const Time began = now();
      client.update(time);
      const Duration taken = now() - began;
      if (feed.confirmed != confirmed && feed.rollback_depth >= depth) times.push_back(taken);
    }
  }
  std::ranges::sort(times);
  return times;
}

double percent_of_picture(Duration time) { return 100.0 * time / picture; }

}  // namespace

int main() {
  const std::vector<Duration> times = time_rollbacks();
  std::printf("%zu rollbacks of %d ticks or more, with %zu bytes of state\n", times.size(), depth, sizeof(duel::State));
  if (times.size() < 1000) return 1;

  const Duration slow = times[times.size() * 99 / 100];
  for (const auto& [name, time] : {std::pair{"median", times[times.size() / 2]}, std::pair{"99th percentile", slow}}) {
    std::printf("  %-16s %7.1f us  %5.2f%% of a 60 Hz frame\n", name,
                std::chrono::duration<double, std::micro>{time}.count(), percent_of_picture(time));
  }
  return percent_of_picture(slow) < budget_percent ? 0 : 1;
}
