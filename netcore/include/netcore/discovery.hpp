// Finds the servers on the local networks, and those that a rendezvous server lists.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "netcore/transport.hpp"

namespace netcore {

/// Anyone on the network can claim anything here. The texts are valid UTF-8 with no control characters.
struct FoundServer {
  Address address;
  std::string name;
  std::string game;
  std::uint32_t players = 0;
  std::uint32_t max_players = 0;
  Duration ping{};               ///< Includes the wait until the next `update`.
  std::optional<PublicKey> key;  ///< To pin. None for a server that does not encrypt.
  std::uint32_t bots = 0;        ///< Those of `players` that have said so.
  bool locked = false;           ///< It has a password.
  std::string code;              ///< Of a listed game, which has no `address`, `key` or `ping`.
};

/// While it exists and is updated, it asks ports 7777 to 7786 twice a second: on loopback, and on each interface by
/// IPv4 broadcast and IPv6 multicast. Only a server that listens on all addresses hears those.
class Discovery {
 public:
  /// Throws std::runtime_error if no socket can be opened, or if there is no such rendezvous server.
  Discovery();
  explicit Discovery(const std::string& rendezvous);
  Discovery(Discovery&& other) noexcept;
  Discovery& operator=(Discovery&& other) noexcept;
  ~Discovery();

  /// Never blocks.
  void update(Time now);

  /// Those that answered in the last 3 seconds, at most 256 and as many listed ones, by name. One that several routes
  /// reach stands once.
  /// Valid until the next `update`.
  [[nodiscard]] const std::vector<FoundServer>& servers() const;

 private:
  class Search;
  std::unique_ptr<Search> search_;
};

}  // namespace netcore
