// The server's side of life in an Agones fleet.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "netcore/server_options.hpp"
#include "netcore/server_stats.hpp"
#include "server_app/log.hpp"

namespace netcore::server_app {

struct AgonesOptions {
  std::uint16_t port = 0;  ///< The sidecar's, on loopback.
  Limits limits;
  /// An allocated server that stays empty this long asks to be ended. 0 for never.
  Duration idle_limit{};
  /// How long the seats that an allocation has added to the count wait for its players.
  Duration reservation_time = std::chrono::seconds{30};
};

/// From AGONES_SDK_HTTP_PORT. Throws std::invalid_argument if that is no port.
std::uint16_t agones_port();

/// Talks to the sidecar from a thread of its own, so that a slow or missing one holds up no tick.
class Agones {
 public:
  Agones(const AgonesOptions& options, const Log& log);
  /// Tells the sidecar that the server is shutting down. One that does not answer costs a few seconds.
  ~Agones();

  /// Call it about once a second from the loop that ticks. Each call is one health ping, so they end if that hangs.
  void report(const ServerStats& stats);
  /// Each new value of the annotation `netcore/drain-to`, once.
  std::optional<std::string> take_drain_target();

 private:
  struct Load {
    int players = 0;
    int rooms = 0;
  };
  class Lifecycle;

  /// Blocks. None once the server is stopping.
  std::optional<Load> next_report();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Load> unsent_;
  std::optional<std::string> drain_target_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace netcore::server_app
