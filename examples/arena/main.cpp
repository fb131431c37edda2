#include <chrono>
#include <deque>
#include <stdexcept>

#include "arena/arena.hpp"
#include "arena/hits.hpp"
#include "arena/window.hpp"
#include "common/example.hpp"
#include "netcore/link_simulator.hpp"

namespace arena {
namespace {

using namespace std::chrono_literals;
using example::require;
using netcore::Mode;

struct Flags {
  bool serve = false;
  bool state = false;
  bool frame = false;
  std::string connect;
  netcore::ServerOptions server;

  bool hits = false;
  std::string mode = "state";
  std::uint16_t round_trip = 0;
  std::uint16_t jitter = 0;
  double loss = 0;
  std::uint64_t seed = 1;
  bool no_compensation = false;

  [[nodiscard]] Mode feed() const {
    if (mode != "frame" && mode != "state") throw std::invalid_argument{"--mode is frame or state"};
    return mode == "frame" ? Mode::frame : Mode::state;
  }

  [[nodiscard]] netcore::LinkConditions link() const {
    if (!(loss >= 0 && loss <= 100)) throw std::invalid_argument{"--loss is from 0 to 100"};
    return netcore::LinkConditions::even(round_trip * 1ms, loss / 100, jitter * 1ms);
  }

  [[nodiscard]] Arena::Settings settings(int players) const {
    return {.players_to_start = players, .compensates = !no_compensation};
  }

  // Arena has secrets, so its rooms have the frame feed only when it is asked for by name.
  [[nodiscard]] Mode modes() const { return frame ? Mode::both : Mode::automatic; }
};

// The server's program: here a real one would update its rankings.
std::optional<Arena::Shared> take_result(netcore::Server& server) {
  while (const auto event = server.poll()) {
    if (event->kind != netcore::ServerEvent::Kind::room_finished) continue;
    const auto room = server.room<Arena>(event->room);
    if (!room) continue;
    example::say(event->room + ": " + result_of(room->world().shared));
    return room->world().shared;
  }
  return std::nullopt;
}

void serve(const Flags& flags) {
  netcore::Server server{flags.server};
  server.host(Arena{}, flags.settings(2), lobby(flags.modes()));
  example::announce(server);
  while (example::keep_going()) {
    server.wait();
    server.update(netcore::now());
    take_result(server);
  }
  example::shut_down(server);
}

void play([[maybe_unused]] const Flags& flags, [[maybe_unused]] const std::string& address,
          [[maybe_unused]] const std::function<void()>& each_picture) {
#ifdef ARENA_HAS_WINDOW
  Client client{{.address = address, .mode = flags.state ? Mode::state : Mode::automatic}};
  play_in_window(client, each_picture);
  client.leave();
  client.update(netcore::now());
#else
  throw std::invalid_argument{"this build has no window: give --serve or --check, or run scripts/build for one"};
#endif
}

void play_with_bots(const Flags& flags) {
  netcore::Server server{{.bind = "127.0.0.1", .port = 0}};
  server.host(Arena{}, flags.settings(4), lobby(flags.modes()));
  const std::string address = to_string(server.address());

  std::deque<std::pair<Bot, Client>> bots;
  for (std::uint64_t number = 1; number <= 3; ++number) {
    const netcore::JoinOptions join{.names = {"bot " + std::to_string(number)}};
    bots.emplace_back(Bot{number}, Client{{.address = address, .mode = Mode::state, .join = join}});
  }
  netcore::LinkSimulator link{server.address(), flags.link(), flags.seed};
  play(flags, to_string(link.address()), [&] {
    link.update(netcore::now());
    server.update(netcore::now());
    link.update(netcore::now());
    take_result(server);
    for (auto& [bot, client] : bots) {
      bot.play(client);
      client.update(netcore::now());
    }
  });
}

void check() {
  netcore::testing::Match<Arena> match{{.players = 0,
                                        .link = netcore::LinkConditions::even(30ms, 0.05),
                                        .lobby = lobby(Mode::both),
                                        .encrypt = true,
                                        .network = netcore::testing::Network::loopback}};
  std::vector<Bot> bots;
  for (const Mode mode : {Mode::frame, Mode::state, Mode::both, Mode::state}) bots.emplace_back(match.add_client(mode));
  match.drive([&bots](std::size_t index, Client& client) { bots.at(index).play(client); });
  std::optional<Arena::Shared> result;
  match.serve([&result](netcore::Server& server) { result = result ? result : take_result(server); });

  require(match.settle(30s), "four bots, in frame sync, state sync and both, hold the server's world at 5% loss");
  require(match.run_until([&] { return !match.world().joinable(); }, 30s), "all are ready, and nobody else may join");
  match.run(1s);
  const PlayerId player = match.client(1).player();
  match.restart(1);
  require(match.settle(30s), "all agree after one bot crashed and came back");
  require(match.client(1).player() == player, "it has the same seat");
  const auto is_hit = [&](const Slot& slot) { return fighter_of(match.world(), slot.player)->health < full_health; };
  require(match.run_until([&] { return std::ranges::any_of(match.world().shared.slots, is_hit); }, 60s),
          "the teams meet, and a shot hits");

  match.client(0).send(Order::surrender);
  const auto knows_result = [&](std::size_t index) {
    const World* world = match.client(index).confirmed();
    return world && world->shared == result;
  };
  require(
      match.run_until([&] { return knows_result(0) && knows_result(1) && knows_result(2) && knows_result(3); }, 30s),
      "every bot has the result that the server's program read");
  require(match.never_disagreed(),
          "every confirmed world of " + std::to_string(match.world().tick().value) + " ticks was the server's");
}

void run(const Flags& flags) {
  if (flags.hits) return example::say(measure_hits({flags.feed(), flags.link(), flags.seed, !flags.no_compensation}));
  if (flags.serve) return serve(flags);
  if (flags.connect.empty()) return play_with_bots(flags);
  play(flags, flags.connect, [] {});
}

}  // namespace
}  // namespace arena

int main(int argc, char** argv) {
  arena::Flags flags;
  return example::run(
      {.name = "example-arena",
       .description = "A team shooter. With no flags, you and three bots play on this machine.",
       .flags = {{"--connect", &flags.connect, "Play on the server at HOST[:PORT], or by its invite"},
                 {"--frame", &flags.frame, "Let the server offer frame sync, which keeps no secrets"},
                 {"--state", &flags.state, "Take state sync even where frame sync is offered"},
                 {"--serve", &flags.serve, "Be a server, with no window"},
                 {"--bind", &flags.server.bind, "The address to serve on"},
                 {"--port", &flags.server.port, "The port to serve on; 0 picks a free one"},
                 {"--hits", &flags.hits, "Measure how often a perfect aim hits, and print JSON"},
                 {"--mode", &flags.mode, "The feed that --hits measures: frame or state"},
                 {"--rtt", &flags.round_trip, "Milliseconds of round trip, with bots or --hits"},
                 {"--jitter", &flags.jitter, "Milliseconds that each way varies by"},
                 {"--loss", &flags.loss, "Percent of datagrams lost each way"},
                 {"--seed", &flags.seed, "For the link's faults and the bots of --hits"},
                 {"--no-compensation", &flags.no_compensation, "Judge the rifle without lag compensation"}},
       .run = [&flags] { arena::run(flags); },
       .check = arena::check},
      argc, argv);
}
