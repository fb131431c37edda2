// What makes the dedicated server Walk's.
#pragma once

#include "netcore/server_app.hpp"
#include "rules/walk.hpp"

namespace walk {

inline netcore::server_app::Settings server_settings(Walk::Settings& settings, const std::filesystem::path& folder) {
  using netcore::server_app::number;
  const auto set_map = [&settings, folder](const std::string& source) {
    std::error_code unreadable;
    const std::filesystem::path beside = folder / source;
    settings.map = load_map(exists(beside, unreadable) ? beside.string() : source);
  };
  return {
      {"map", "FILE|open:N", "A map file, a built-in map, or an empty field N tiles wide",
       netcore::server_app::Text{set_map}},
      {"sight", "TILES", "Radius of the state feed (12)", number(settings.sight, 1, max_sight)},
      {"round_seconds", "S", "Length of a round (120)", number(settings.round_seconds, 1, max_round_seconds)},
  };
}

inline netcore::server_app::Program<Walk> server_program() {
  return {.name = "netcore-server",
          .description = "A dedicated server for Walk, and a relay for any netcore game.",
          .rooms = {.modes = netcore::Mode::both},  // Walk has no secrets for the frame feed to give away
          .configure = server_settings};
}

}  // namespace walk
