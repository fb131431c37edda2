// The bots that keep a built-in server's room lively.
#pragma once

#include <vector>

#include "netcore/client.hpp"
#include "netcore/memory_network.hpp"
#include "rules/chaser.hpp"

namespace walk {

class HouseBots {
 public:
  /// They join as `options` says, on `network` if there is one.
  HouseBots(std::size_t count, netcore::ClientOptions options, netcore::MemoryNetwork* network, netcore::Time now);

  /// Returns those who have just joined.
  std::vector<PlayerId> update(netcore::Time now);

 private:
  struct BotPlayer {
    netcore::Client<Walk> client;
    Chaser brain;
  };

  std::vector<BotPlayer> bots_;
  netcore::Time began_;
  netcore::Time due_;
};

}  // namespace walk
