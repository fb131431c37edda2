// The server that is built into the demo, and its bots.
#pragma once

#include <optional>
#include <vector>

#include "app/play/plan.hpp"
#include "netcore/client.hpp"
#include "netcore/memory_network.hpp"
#include "netcore/server.hpp"
#include "rules/bot.hpp"

namespace walk {

class LocalServer {
 public:
  /// On `network` if there is one, else on real sockets. Throws std::runtime_error if the port is taken.
  LocalServer(const Plan& plan, netcore::MemoryNetwork* network);

  void wait(netcore::Duration limit) { server_.wait(limit); }
  void update(netcore::Time now);
  /// Tells the clients why, and returns once they have heard or after a second.
  void stop();

  [[nodiscard]] netcore::Address listening_address() const { return listening_address_; }
  [[nodiscard]] netcore::Invite invite() const { return server_.invite(); }
  /// Where this machine reaches it.
  [[nodiscard]] netcore::Address address() const;

 private:
  struct BotPlayer {
    netcore::Client<Walk> client;
    Bot brain;
  };

  void add_bots(const std::string& room, netcore::Time now);

  netcore::MemoryNetwork* network_;
  netcore::Server server_;
  netcore::Address listening_address_;
  std::string password_;
  std::string room_password_;
  std::size_t bot_count_;
  std::vector<BotPlayer> bots_;
  netcore::Time bots_began_;
  netcore::Time bots_due_;
};

}  // namespace walk
