#include "server_app/serve.hpp"

#include <algorithm>
#include <iostream>

#include "cli/platform/platform.hpp"
#include "cli/program.hpp"
#include "netcore/server.hpp"
#include "netcore/text.hpp"
#include "server_app/agones.hpp"
#include "server_app/event_log.hpp"
#include "server_app/metrics.hpp"
#include "server_app/web.hpp"

namespace netcore::server_app {
namespace {

constexpr std::chrono::seconds report_period{1};
constexpr std::chrono::seconds trim_period{10};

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

void open_standing_rooms(Server& server, const AnyProgram& program, const LobbyConfig& lobby) {
  RoomOptions standing = lobby.options.rooms;
  standing.room_expiry.reset();
  for (const std::string& room : lobby.standing_rooms) {
    const std::string name = lobby.options.name + '/' + room;
    if (auto resumed = server.any_room(name)) {
      resumed->set_options(standing);
      resumed->set_password(standing.password);
    } else {
      program.open_room(server, name, standing);
    }
  }
}

void host_lobbies(Server& server, const Config& config) {
  const std::vector<LobbyConfig> lobbies = lobbies_to_host(config);
  for (const LobbyConfig& lobby : lobbies) {
    if (lobby.relay) {
      server.host_relay(lobby.options);
    } else {
      config.program.host(server, lobby.settings, lobby.options);
    }
  }
  // Before any room opens, or undoing a renaming would orphan the rooms of this start.
  refuse_orphans(server, config.server.data_dir);
  for (const LobbyConfig& lobby : lobbies) open_standing_rooms(server, config.program, lobby);
}

Invite invite_at(const Server& server, const std::string& public_address) {
  const bool has_port = std::ranges::count(public_address, ':') == 1 || public_address.find("]:") != std::string::npos;
  return has_port ? Invite{public_address, server.invite().key} : server.invite(public_address);
}

/// The server, and all who watch it.
class Service {
 public:
  Service(const Config& config, const Log& log)
      : log_{log}, events_{log}, web_{config}, server_{web_.added_to(server_options(config))} {
    host_lobbies(server_, config);
    if (config.metrics_port) metrics_.emplace(config.metrics_bind, *config.metrics_port);
    if (config.agones) agones_.emplace(AgonesOptions{agones_port(), config.server.limits, config.agones_idle}, log);
    announce(config);
  }

  void turn() {
    const Time now = netcore::now();
    server_.update(now);
    while (const auto event = server_.poll()) events_.write(*event);
    if (now >= next_report_) report(now);
    if (!server_.stopped()) server_.wait();
  }

  void stop() {
    server_.stop();
    do {
      turn();
    } while (!server_.stopped());
    events_.end_period();
    const ServerStats stats = server_.stats();
    log_.write(LogLevel::info, "stopped",
               {{"ticks", stats.ticks}, {"late_ticks", stats.late_ticks}, {"desyncs", stats.desyncs}});
  }

 private:
  void announce(const Config& config) const {
    LogFields fields{{"address", to_string(server_.address())}};
    const PublicKey key = server_.public_key();
    if (config.server.encrypt) fields.push_back({"public_key", to_hex(std::as_bytes(std::span{key}))});
    const std::string invite = to_string(invite_at(server_, config.public_address));
    fields.push_back({"invite", invite});
    if (metrics_) fields.push_back({"metrics", "http://" + to_string(metrics_->address()) + "/metrics"});
    log_.write(LogLevel::info, "started", fields);
    for (const std::string& warning : config.warnings) log_.write(LogLevel::warning, "warning", {{"text", warning}});
    if (!config.server.encrypt) {
      log_.write(LogLevel::warning, "warning",
                 {{"text", "encryption is off: anyone on the path can read the game and take a seat"}});
    }
    std::cout << "listening on " << to_string(server_.address()) << "\ninvite " << invite << '\n';
    if (web_.is_open()) std::cout << "page at " << web_.link(server_) << '\n';
    std::cout << std::flush;
  }

  void report(Time now) {
    const ServerStats stats = server_.stats();
    events_.review(stats, now);
    if (metrics_) metrics_->publish(stats);
    if (agones_) agones_->report(stats);
    next_report_ = now + report_period;
    if (now < next_trim_) return;
    cli::platform::give_back_free_memory();
    next_trim_ = now + trim_period;
  }

  const Log& log_;
  EventLog events_;
  WebPort web_;
  Server server_;
  std::optional<Metrics> metrics_;
  std::optional<Agones> agones_;
  Time next_report_;
  Time next_trim_;
};

}  // namespace

void serve(const Config& config, const Log& log) {
  const Time end = config.run_time ? netcore::now() + *config.run_time : Time::max();
  Service service{config, log};
  while (!cli::stop_requested() && netcore::now() < end) service.turn();
  service.stop();
}

}  // namespace netcore::server_app
