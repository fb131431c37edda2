#include "server_app/agones.hpp"

#include <httplib.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <deque>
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

  /// Null if the call fails.
  nlohmann::json get(const std::string& path) {
    const httplib::Result result = http_.Get(path);
    return succeeded(path, result) ? nlohmann::json::parse(result->body, nullptr, false) : nlohmann::json{};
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

std::string text_at(const nlohmann::json& reply, const std::string& path) {
  const nlohmann::json::json_pointer pointer{path};
  return reply.contains(pointer) && reply.at(pointer).is_string() ? reply.at(pointer).get<std::string>() : "";
}

/// What allocations have added to a counter, for players who are still on their way.
class Reservations {
 public:
  void add(int count, Time until) { waiting_.insert(waiting_.end(), static_cast<std::size_t>(count), until); }

  int left(int in_use, Time now) {
    for (int arrived = in_use - std::exchange(in_use_, in_use); !waiting_.empty(); waiting_.pop_front()) {
      if (waiting_.front() > now && arrived-- <= 0) break;
    }
    return static_cast<int>(waiting_.size());
  }

 private:
  std::deque<Time> waiting_;
  int in_use_ = 0;
};

}  // namespace

/// A step that fails is tried again at the next report.
class Agones::Lifecycle {
 public:
  Lifecycle(const AgonesOptions& options, const Log& log) : options_{options}, log_{log}, sidecar_{options.port, log} {}

  /// Returns where to drain to, if that is news.
  std::optional<std::string> advance(Load load, Time now) {
    if (!sidecar_.post("/health")) return std::nullopt;
    const int seats = publish("players", load.players, options_.limits.players, now);
    publish("rooms", load.rooms, options_.limits.rooms, now);

    if (stage_ == Stage::starting && sidecar_.post("/ready")) enter(Stage::ready, "agones_ready");
    if (seats > 0 || stage_ < Stage::allocated) last_needed_ = now;
    const nlohmann::json record = stage_ == Stage::starting ? nlohmann::json{} : sidecar_.get("/gameserver");
    if (stage_ == Stage::ready && secure_allocation(load, record)) enter(Stage::allocated, "agones_allocated");
    if (options_.idle_limit > Duration{} && now - last_needed_ >= options_.idle_limit) shut_down();

    const std::string target = text_at(record, "/object_meta/annotations/netcore~1drain-to");
    if (target.empty() || std::exchange(drain_target_, target) == target) return std::nullopt;
    return target;
  }

  /// Agones answers this with SIGTERM, and the server runs until then.
  void shut_down() {
    if (stage_ != Stage::shut_down && sidecar_.post("/shutdown")) enter(Stage::shut_down, "agones_shutdown");
  }

 private:
  enum class Stage : std::uint8_t { starting, ready, allocated, shut_down };

  struct Counter {
    std::optional<int> published;
    Reservations reserved;
  };

  // Agones may delete a server that is merely ready, so one that players found by themselves allocates itself.
  bool secure_allocation(Load load, const nlohmann::json& record) {
    return text_at(record, "/status/state") == "Allocated" || (load.players > 0 && sidecar_.post("/allocate"));
  }

  // An allocation raises the count behind the server's back, so it is read each time. Returns what it should be.
  int publish(const std::string& name, int in_use, int capacity, Time now) {
    Counter& counter = counters_[name];
    const std::string told = text_at(sidecar_.get("/v1beta1/counters/" + name), "/count");
    int found = 0;
    if (std::from_chars(told.data(), told.data() + told.size(), found).ec == std::errc{} && counter.published) {
      counter.reserved.add(std::clamp(found - *counter.published, 0, capacity), now + options_.reservation_time);
      counter.published = found;
    }
    const int count = std::min(in_use + counter.reserved.left(in_use, now), capacity);
    if (counter.published != count && sidecar_.set_counter(name, count, capacity)) counter.published = count;
    return count;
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
  std::map<std::string, Counter> counters_;
  std::string drain_target_;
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
        while (const auto load = next_report()) {
          std::optional<std::string> target = lifecycle.advance(*load, netcore::now());
          const std::scoped_lock lock{mutex_};
          if (target) drain_target_ = std::move(target);
        }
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

std::optional<std::string> Agones::take_drain_target() {
  const std::scoped_lock lock{mutex_};
  return std::exchange(drain_target_, std::nullopt);
}

std::optional<Agones::Load> Agones::next_report() {
  std::unique_lock lock{mutex_};
  changed_.wait(lock, [this] { return stopping_ || unsent_; });
  return stopping_ ? std::nullopt : std::exchange(unsent_, std::nullopt);
}

}  // namespace netcore::server_app
