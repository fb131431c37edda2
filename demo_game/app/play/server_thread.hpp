// A built-in server has a thread, or each picture's drawing would add to the latency that is shown.
#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "app/play/local_server.hpp"
#include "app/play/worker.hpp"

namespace walk {

class ServerThread {
 public:
  using Job = std::function<void(LocalServer&)>;

  /// Throws what LocalServer throws.
  explicit ServerThread(const Plan& plan);
  ServerThread(const ServerThread&) = delete;
  ServerThread& operator=(const ServerThread&) = delete;
  ~ServerThread();

  /// Throws what the server has thrown.
  void check() const { worker_->check(); }
  void post(Job job);
  void set_own_players(std::span<const PlayerId> players);

  /// As it was a moment ago.
  [[nodiscard]] std::optional<Hosting> hosting() const;
  // These never change.
  [[nodiscard]] netcore::Address address() const { return server_.address(); }
  [[nodiscard]] netcore::Address listening_address() const { return server_.listening_address(); }
  [[nodiscard]] netcore::Invite invite() const { return server_.invite(); }

 private:
  void step();

  LocalServer server_;
  netcore::Time next_report_;
  mutable std::mutex mutex_;  // for the three that follow
  std::vector<Job> jobs_;
  std::vector<PlayerId> own_;
  std::optional<Hosting> hosting_;
  std::optional<Worker> worker_;
};

}  // namespace walk
