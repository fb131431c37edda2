#include "server_app/hosting.hpp"

#include <algorithm>
#include <stdexcept>

#include "netcore/memory_network.hpp"

namespace netcore::server_app {
namespace {

// Their players would wait for rooms that never come back.
void refuse_orphans(const Server& server, const std::string& data_dir) {
  const std::vector<std::string> orphans = server.orphaned_rooms();
  if (orphans.empty()) return;
  const std::string lobby = orphans.front().substr(0, orphans.front().find('/'));
  throw std::invalid_argument{data_dir + " holds " + std::to_string(orphans.size()) +
                              " unfinished matches that no lobby would resume, such as " + orphans.front() +
                              ": have a lobby named " + lobby +
                              " again, or give them up by moving that lobby's .replay files out of the folder"};
}

}  // namespace

void keep_standing(Server& server, const AnyProgram& program, const LobbyConfig& lobby, const std::string& room) {
  RoomOptions standing = lobby.options.rooms;
  standing.room_expiry.reset();
  const std::string name = lobby.options.name + '/' + room;
  if (auto open = server.any_room(name)) {
    open->set_options(standing);
    open->set_password(standing.password);
  } else {
    program.open_room(server, name, standing);
  }
}

void host_lobby(Server& server, const AnyProgram& program, const LobbyConfig& lobby) {
  lobby.relay ? server.host_relay(lobby.options) : program.host(server, lobby.settings, lobby.options);
}

void host_lobbies(Server& server, const Config& config) {
  const std::vector<LobbyConfig> lobbies = lobbies_to_host(config);
  for (const LobbyConfig& lobby : lobbies) host_lobby(server, config.program, lobby);
  // Before any room opens, or undoing a renaming would orphan the rooms of this start.
  refuse_orphans(server, config.server.data_dir);
  for (const LobbyConfig& lobby : lobbies) {
    for (const std::string& room : lobby.standing_rooms) keep_standing(server, config.program, lobby, room);
  }
}

Invite invite_at(const Server& server, const Config& config) {
  const std::string& address = config.public_address;
  const bool has_port = std::ranges::count(address, ':') == 1 || address.find("]:") != std::string::npos;
  return has_port ? Invite{address, server.invite().key} : server.invite(address);
}

ServerOptions live_options(const Server& server, const Config& config) {
  ServerOptions options = config.server;
  if (!config.public_address.empty()) options.public_address = invite_at(server, config).address;
  return options;
}

void check_addresses(const Config& config) {
  resolve(config.server.bind);
  if (!config.server.rendezvous.empty()) resolve(config.server.rendezvous);
  if (config.metrics_port) resolve(config.metrics_bind);
  cli::WebConfig web = config.web;
  if (!web.bind.empty()) resolve(web.bind);
  if (web.port) web = {0, "127.0.0.1", web.root, web.url};
  const cli::WebPort rehearsal{web, config.server, config.program.name};
}

void check_config(const Config& config) {
  MemoryNetwork nowhere;
  ServerOptions options = config.server;
  options.bind.clear();
  options.data_dir.clear();
  options.sockets = {nowhere.socket()};
  if (!options.rendezvous.empty()) options.rendezvous = to_string(nowhere.socket()->address());
  Server rehearsal{std::move(options)};
  host_lobbies(rehearsal, config);
}

}  // namespace netcore::server_app
