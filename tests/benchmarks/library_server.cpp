// A server written with the library alone, as the README's is, for scripts/bench to measure beside netcore-server.
#include <CLI/CLI.hpp>
#include <iostream>

#include "netcore/server.hpp"
#include "rules/map_file.hpp"
#include "rules/walk.hpp"

namespace {

using namespace netcore;

// Under the names of netcore-server's metrics.
void report(const ServerStats& stats) {
  std::clog << R"({"players":)" << stats.players << R"(,"desyncs_total":)" << stats.desyncs << R"(,"ticks_total":)"
            << stats.ticks << R"(,"late_ticks_total":)" << stats.late_ticks
            << R"(,"datagrams_total{direction=\"received\"}":)" << stats.traffic.datagrams_received << "}\n";
}

}  // namespace

int main(int argc, char** argv) {
  ServerOptions options{.bind = "127.0.0.1", .port = 0};
  LobbyOptions lobby{.rooms = {.modes = Mode::both}};
  std::string map = "courtyard";
  int seconds = 120;
  CLI::App app{"Hosts Walk on a free port of loopback"};
  app.add_option("--max-players", options.limits.players);
  app.add_option("--room-size", lobby.rooms.size);
  app.add_option("--map", map);
  app.add_option("--seconds", seconds);
  CLI11_PARSE(app, argc, argv);

  Server server{options};
  server.host(walk::Walk{}, {.map = walk::load_map(map)}, lobby);
  std::cout << "listening on " << to_string(server.address()) << std::endl;
  for (; seconds > 0; --seconds) {
    report(server.stats());
    for (const Time next_report = now() + std::chrono::seconds{1}; now() < next_report; server.wait()) {
      server.update(now());
      while (server.poll()) continue;
    }
  }
}
