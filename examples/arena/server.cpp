// A dedicated server for Arena, with all the flags, config keys and metrics of netcore-server.
#include <netcore/server_app.hpp>

#include "arena/arena.hpp"

int main(int argc, char** argv) {
  using namespace netcore::server_app;
  const auto configure = [](arena::Arena::Settings& settings, const auto& /*folder*/) -> Settings {
    return {{"players_to_start", "N", "Ready players that begin a match (2)", number(settings.players_to_start, 1, 8)}};
  };
  return run<arena::Arena>({.name = "example-arena-server",
                            .settings = {.players_to_start = 2},
                            .rooms = {.tick_rate = arena::tick_rate, .size = 8},
                            .configure = configure},
                           argc, argv);
}
