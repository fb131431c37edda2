// The server's figures, for Prometheus.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "netcore/server_stats.hpp"

namespace prometheus {
class Exposer;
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
  class Published;

  Address address_;
  std::shared_ptr<Published> published_;
  std::unique_ptr<prometheus::Exposer> exposer_;
};

}  // namespace netcore::server_app
