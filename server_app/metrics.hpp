// The server's figures, for Prometheus.
#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <mutex>
#include <string>

#include "netcore/server_stats.hpp"

namespace httplib {
class Server;
}

namespace netcore::server_app {

/// Serves /metrics from threads of its own. They never touch the Server, only the copy that was last published.
class Metrics {
 public:
  /// Port 0 picks a free one. Throws std::runtime_error if the address is in use.
  Metrics(const std::string& bind, std::uint16_t port);
  ~Metrics();

  [[nodiscard]] Address address() const { return address_; }
  void publish(const ServerStats& stats);

 private:
  [[nodiscard]] std::string page() const;

  Address address_;
  mutable std::mutex mutex_;
  ServerStats published_;
  std::unique_ptr<httplib::Server> http_;
  std::future<void> listening_;
};

}  // namespace netcore::server_app
