#include "server_app/serve.hpp"

#include <iostream>

#include "cli/platform/platform.hpp"
#include "cli/program.hpp"
#include "netcore/server.hpp"
#include "netcore/text.hpp"
#include "server_app/agones.hpp"
#include "server_app/event_log.hpp"
#include "server_app/hosting.hpp"
#include "server_app/metrics.hpp"
#include "server_app/operator_desk.hpp"

namespace netcore::server_app {
namespace {

constexpr std::chrono::seconds report_period{1};
constexpr std::chrono::seconds trim_period{10};

/// The server, and all who watch it.
class Service {
 public:
  Service(const Config& config, const std::function<Config()>& load, const Log& log)
      : log_{log},
        events_{log},
        web_{config.web, config.server, config.program.name},
        server_{web_.added_to(server_options(config))},
        desk_{server_, config, load, log} {
    server_.set_options(live_options(server_, config));
    host_lobbies(server_, config);
    const std::string control_fault = open_control(config);
    if (config.metrics_port) metrics_.emplace(config.metrics_bind, *config.metrics_port);
    if (config.agones) agones_.emplace(AgonesOptions{agones_port(), config.server.limits, config.agones_idle}, log);
    announce(config);
    if (!control_fault.empty()) log_.write(LogLevel::warning, "warning", {{"text", control_fault}});
  }

  // False once it has drained.
  bool turn() {
    const Time now = netcore::now();
    take_commands();
    server_.update(now);
    while (const auto event = server_.poll()) note(*event);
    desk_.update();
    if (now >= next_report_) report(now);
    if (!server_.stopped() && !server_.drained()) server_.wait();
    return !server_.drained();
  }

  void stop() {
    desk_.update();
    stopping_ = true;
    server_.stop();
    do {
      turn();
      if (!server_.stopped()) server_.wait(std::chrono::milliseconds{10});
    } while (!server_.stopped());
    events_.end_period();
    const ServerStats stats = server_.stats();
    log_.write(LogLevel::info, "stopped",
               {{"ticks", stats.ticks}, {"late_ticks", stats.late_ticks}, {"desyncs", stats.desyncs}});
  }

 private:
  // A data folder that cannot hold a socket must not keep the server from starting.
  std::string open_control(const Config& config) {
    if (!config.control.empty()) control_.emplace(config.control);
    if (control_ || config.server.data_dir.empty() || !cli::platform::has_socket_files) return "";
    try {
      control_.emplace(default_control_path(config.server.data_dir));
      return "";
    } catch (const std::runtime_error& error) {
      return std::string{"ctl cannot reach this server: "} + error.what();
    }
  }

  void take_commands() {
    if (stopping_) return;
    if (cli::platform::reload_signal_came.exchange(false)) desk_.take(ControlRequest{.command = "reload"});
    if (auto to = agones_ ? agones_->take_drain_target() : std::nullopt) {
      desk_.take(ControlRequest{.command = "drain", .to = std::move(*to)});
    }
    while (auto call = control_ ? control_->poll() : std::nullopt) desk_.take(std::move(*call));
  }

  void note(const ServerEvent& event) {
    desk_.note(event);
    // The log may be read by more people than are meant to play.
    if (event.kind == ServerEvent::Kind::join_code) {
      std::cout << "join code " << event.text << std::endl;
    } else {
      events_.write(event);
    }
  }

  void announce(const Config& config) const {
    LogFields fields{{"address", to_string(server_.address())}};
    const PublicKey key = server_.public_key();
    if (config.server.encrypt) fields.push_back({"public_key", to_hex(std::as_bytes(std::span{key}))});
    const std::string invite = to_string(invite_at(server_, config));
    fields.push_back({"invite", invite});
    if (metrics_) fields.push_back({"metrics", "http://" + to_string(metrics_->address()) + "/metrics"});
    log_.write(LogLevel::info, "started", fields);
    for (const std::string& warning : config.warnings) log_.write(LogLevel::warning, "warning", {{"text", warning}});
    if (!config.server.encrypt) {
      log_.write(LogLevel::warning, "warning",
                 {{"text", "encryption is off: anyone on the path can read the game and take a seat"}});
    }
    std::cout << "listening on " << to_string(server_.address()) << "\ninvite " << invite << '\n';
    if (web_.is_open()) std::cout << "page at " << web_.link(server_, "", config.public_address) << '\n';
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
  cli::WebPort web_;
  Server server_;
  std::optional<ControlSocket> control_;
  OperatorDesk desk_;  // It goes before the socket, whose threads may be waiting for its answers.
  std::optional<Metrics> metrics_;
  std::optional<Agones> agones_;
  bool stopping_ = false;
  Time next_report_;
  Time next_trim_;
};

}  // namespace

void serve(const Config& config, const std::function<Config()>& load, const Log& log) {
  const Time end = config.run_time ? netcore::now() + *config.run_time : Time::max();
  Service service{config, load, log};
  while (!cli::stop_requested() && netcore::now() < end && service.turn()) {
  }
  service.stop();
}

}  // namespace netcore::server_app
