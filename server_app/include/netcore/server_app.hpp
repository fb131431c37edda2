// The whole dedicated server (flags, config, data folder, logs, metrics, ctl, Agones) for a game of your own:
//
//   int main(int argc, char** argv) { return netcore::server_app::run<Game>({}, argc, argv); }
//
// Link netcore::server_app. docs/operate/server.md is the manual of the program that this makes.
#pragma once

#include <any>
#include <filesystem>
#include <functional>
#include <string>
#include <utility>

#include "netcore/server.hpp"
#include "netcore/server_setting.hpp"

namespace netcore::server_app {

template <class Game>
struct Program {
  std::string name = std::string{Game::id.name} + "-server";
  std::string description = "A dedicated server for " + std::string{Game::id.name} + '.';
  std::string version;  ///< For --version. By default netcore's.
  Game game{};
  /// What each lobby starts from, before the config and the flags.
  SettingsOf<Game> settings{};
  RoomOptions rooms;
  /// The parts of `settings` that an operator may change. Each becomes a flag, a top-level key and a key of [[lobby]].
  /// A path in a value starts from `folder`.
  std::function<Settings(SettingsOf<Game>& settings, const std::filesystem::path& folder)> configure;
};

/// A Program without its game's type, so that all the rest is compiled code.
struct AnyProgram {
  template <class Game>
  explicit AnyProgram(const Program<Game>& program)
      : name{program.name},
        description{program.description},
        version{program.version},
        settings{program.settings},
        rooms{program.rooms} {
    configure = [typed = program.configure](std::any& any, const std::filesystem::path& folder) {
      return typed ? typed(std::any_cast<SettingsOf<Game>&>(any), folder) : Settings{};
    };
    host = [game = program.game](Server& server, const std::any& any, const LobbyOptions& lobby) {
      server.host(game, std::any_cast<const SettingsOf<Game>&>(any), lobby);
    };
    set_lobby = [](Server& server, const std::any& any, const LobbyOptions& lobby) {
      server.set_lobby<Game>(std::any_cast<const SettingsOf<Game>&>(any), lobby);
    };
    pack = [](const std::any& any) { return to_bytes(std::any_cast<const SettingsOf<Game>&>(any)); };
    open_room = [](Server& server, const std::string& room, const RoomOptions& options) {
      server.open_room<Game>(room, {.options = options});
    };
  }

  std::string name;
  std::string description;
  std::string version;
  std::any settings;
  RoomOptions rooms;
  std::function<Settings(std::any& settings, const std::filesystem::path& folder)> configure;
  std::function<void(Server&, const std::any& settings, const LobbyOptions&)> host;
  std::function<void(Server&, const std::any& settings, const LobbyOptions&)> set_lobby;
  std::function<Bytes(const std::any& settings)> pack;
  std::function<void(Server&, const std::string& room, const RoomOptions&)> open_room;
};

int run(const AnyProgram& program, int argc, const char* const* argv);

/// All of a `main`. Returns 0 after SIGINT or SIGTERM, 2 for a wrong flag or file, and 1 for a failure at run time.
template <class Game>
int run(const Program<Game>& program, int argc, const char* const* argv) {
  return run(AnyProgram{program}, argc, argv);
}

}  // namespace netcore::server_app
