#include "server_app/serve.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <iomanip>
#include <iostream>
#include <sstream>

#include "common/program.hpp"
#include "netcore/server.hpp"
#include "server_app/agones.hpp"
#include "server_app/event_log.hpp"
#include "server_app/metrics.hpp"

namespace server_app {
namespace {

constexpr std::chrono::seconds report_period{1};
constexpr std::chrono::seconds trim_period{10};

// glibc would keep the pages of a burst, such as many joins by history, for good.
void give_back_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

std::string in_hex(const netcore::PublicKey& key) {
  std::ostringstream text;
  for (const unsigned byte : key) text << std::hex << std::setw(2) << std::setfill('0') << byte;
  return text.str();
}

void host(netcore::Server& server, const LobbyConfig& lobby) {
  if (lobby.relay) return server.host_relay(lobby.options);

  server.host(walk::Walk{}, lobby.walk, lobby.options);
  netcore::RoomOptions standing = lobby.options.rooms;
  standing.room_expiry.reset();
  for (const std::string& room : lobby.standing_rooms) {
    const std::string name = lobby.options.name + '/' + room;
    if (auto resumed = server.any_room(name)) {
      resumed->set_options(standing);
      resumed->set_password(standing.password);
    } else {
      server.open_room<walk::Walk>(name, {.options = standing});
    }
  }
}

/// The server, and all who watch it.
class Service {
 public:
  Service(const Config& config, const Log& log) : log_{log}, events_{log}, server_{server_options(config)} {
    for (const LobbyConfig& lobby : lobbies_to_host(config)) host(server_, lobby);
    if (config.metrics_port) metrics_.emplace(config.metrics_bind, *config.metrics_port);
    if (config.agones) agones_.emplace(AgonesOptions{agones_port(), config.server.limits, config.agones_idle}, log);
    announce(config);
  }

  void turn() {
    const netcore::Time now = netcore::now();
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
    const netcore::ServerStats stats = server_.stats();
    log_.write(LogLevel::info, "stopped",
               {{"ticks", stats.ticks}, {"late_ticks", stats.late_ticks}, {"desyncs", stats.desyncs}});
  }

 private:
  void announce(const Config& config) const {
    LogFields fields{{"address", to_string(server_.address())}};
    if (config.server.encrypt) fields.push_back({"public_key", in_hex(server_.public_key())});
    if (metrics_) fields.push_back({"metrics", "http://" + to_string(metrics_->address()) + "/metrics"});
    log_.write(LogLevel::info, "started", fields);
    if (!config.server.encrypt) {
      log_.write(LogLevel::warning, "warning",
                 {{"text", "encryption is off: passwords and tokens travel in the clear"}});
    }
    std::cout << "listening on " << to_string(server_.address()) << std::endl;
  }

  void report(netcore::Time now) {
    const netcore::ServerStats stats = server_.stats();
    events_.review(stats, now);
    if (metrics_) metrics_->publish(stats);
    if (agones_) agones_->report(stats);
    next_report_ = now + report_period;
    if (now < next_trim_) return;
    give_back_free_memory();
    next_trim_ = now + trim_period;
  }

  const Log& log_;
  EventLog events_;
  netcore::Server server_;
  std::optional<Metrics> metrics_;
  std::optional<Agones> agones_;
  netcore::Time next_report_;
  netcore::Time next_trim_;
};

}  // namespace

void serve(const Config& config, const Log& log) {
  const netcore::Time end = config.run_time ? netcore::now() + *config.run_time : netcore::Time::max();
  Service service{config, log};
  while (!walk::stop_requested() && netcore::now() < end) service.turn();
  service.stop();
}

}  // namespace server_app
