#include "server_app/agones.hpp"

#include <httplib.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "server_app/settings.hpp"

namespace netcore::server_app {
namespace {

constexpr std::uint16_t default_sidecar_port = 9358;
constexpr std::chrono::seconds call_limit{1};

/// The sidecar's REST calls. A call that keeps failing is logged once.
class Sidecar {
 public:
  Sidecar(std::uint16_t port, const Log& log) : http_{"127.0.0.1", port}, log_{log} {
    http_.set_connection_timeout(call_limit);
    http_.set_read_timeout(call_limit);
    http_.set_write_timeout(call_limit);
  }

  /// The sidecar refuses a POST with no body.
  bool post(const std::string& path) { return succeeded(path, http_.Post(path, "{}", json_type)); }

  bool set_counter(const std::string& name, int count, int capacity) {
    const std::string path = "/v1beta1/counters/" + name;
    // Its 64-bit numbers are JSON strings.
    const nlohmann::json body{{"count", std::to_string(count)}, {"capacity", std::to_string(capacity)}};
    return succeeded(path, http_.Patch(path, body.dump(), json_type));
  }

  bool says_allocated() {
    const std::string path = "/gameserver";
    const httplib::Result result = http_.Get(path);
    if (!succeeded(path, result)) return false;
    const auto reply = nlohmann::json::parse(result->body, nullptr, false);
    return reply.contains("status") && reply["status"].contains("state") && reply["status"]["state"] == "Allocated";
  }

 private:
  static constexpr const char* json_type = "application/json";

  bool succeeded(const std::string& path, const httplib::Result& result) {
    if (result && result->status == 200) {
      failing_.erase(path);
      return true;
    }
    if (failing_.insert(path).second) {
      const std::string why = result ? "status " + std::to_string(result->status) : "no answer";
      log_.write(LogLevel::warning, "agones_call_failed", {{"path", path}, {"text", why}});
    }
    return false;
  }

  httplib::Client http_;
  const Log& log_;
  std::set<std::string> failing_;
};

}  // namespace

/// A step that fails is tried again at the next report.
class Agones::Lifecycle {
 public:
  Lifecycle(const AgonesOptions& options, const Log& log) : options_{options}, log_{log}, sidecar_{options.port, log} {}

  void advance(Load load, Time now) {
    if (!sidecar_.post("/health")) return;
    publish("players", load.players, options_.limits.players);
    publish("rooms", load.rooms, options_.limits.rooms);

    if (stage_ == Stage::starting && sidecar_.post("/ready")) enter(Stage::ready, "agones_ready");
    if (load.players > 0 || stage_ < Stage::allocated) last_needed_ = now;
    if (stage_ == Stage::ready && secure_allocation(load)) enter(Stage::allocated, "agones_allocated");
    if (options_.idle_limit > Duration{} && now - last_needed_ >= options_.idle_limit) shut_down();
  }

  /// Agones answers this with SIGTERM, and the server runs until then.
  void shut_down() {
    if (stage_ != Stage::shut_down && sidecar_.post("/shutdown")) enter(Stage::shut_down, "agones_shutdown");
  }

 private:
  enum class Stage : std::uint8_t { starting, ready, allocated, shut_down };

  // Agones may delete a server that is merely ready, so one that players found by themselves allocates itself.
  bool secure_allocation(Load load) {
    return sidecar_.says_allocated() || (load.players > 0 && sidecar_.post("/allocate"));
  }

  void publish(const std::string& counter, int count, int capacity) {
    std::optional<int>& published = counters_[counter];
    if (published != count && sidecar_.set_counter(counter, std::min(count, capacity), capacity)) published = count;
  }

  void enter(Stage stage, std::string_view event) {
    stage_ = stage;
    log_.write(LogLevel::info, event);
  }

  AgonesOptions options_;
  const Log& log_;
  Sidecar sidecar_;
  Stage stage_ = Stage::starting;
  Time last_needed_;
  std::map<std::string, std::optional<int>> counters_;
};

std::uint16_t agones_port() {
  const char* const variable = "AGONES_SDK_HTTP_PORT";
  const char* const given = std::getenv(variable);
  std::uint16_t port = default_sidecar_port;
  const Setting setting{.kind =
                            Number{1, 65535, [&](std::int64_t value) { port = static_cast<std::uint16_t>(value); }}};
  try {
    if (given) setting.set_from(given);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument{std::string{variable} + ": " + error.what()};
  }
  return port;
}

Agones::Agones(const AgonesOptions& options, const Log& log)
    : thread_{[this, options, &log] {
        Lifecycle lifecycle{options, log};
        while (const auto load = next_report()) lifecycle.advance(*load, netcore::now());
        lifecycle.shut_down();
      }} {}

Agones::~Agones() {
  {
    const std::scoped_lock lock{mutex_};
    stopping_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void Agones::report(const ServerStats& stats) {
  {
    const std::scoped_lock lock{mutex_};
    unsent_ = Load{.players = stats.seats + stats.spectators, .rooms = stats.rooms};
  }
  changed_.notify_one();
}

std::optional<Agones::Load> Agones::next_report() {
  std::unique_lock lock{mutex_};
  changed_.wait(lock, [this] { return stopping_ || unsent_; });
  return stopping_ ? std::nullopt : std::exchange(unsent_, std::nullopt);
}

}  // namespace netcore::server_app
