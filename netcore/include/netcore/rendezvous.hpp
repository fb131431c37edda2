// Join codes. A host and a guest who are given the same rendezvous server find each other through their NATs:
//
//   netcore::Server server{{.rendezvous = "example.org:7800"}};  // then read out `server.join_code()`
//   netcore::Client<Game> client{{.rendezvous = "example.org:7800", .code = "K7QM2-XHD4P"}};
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "netcore/socket.hpp"

namespace netcore {

inline constexpr std::uint16_t default_rendezvous_port = 7800;
/// In place of a code: the fullest listed game that has a free seat and no password.
inline constexpr std::string_view any_game = "any";

/// A code as it is shown, from one as it was typed: in any letter case, with any spaces and dashes, and with O for 0
/// and I or L for 1. So is `any_game`. Throws std::invalid_argument, with the cause, for what cannot be a code.
std::string parse_join_code(std::string_view typed);

/// Limits "per address" go by `Origin`. Loopback is exempt from all but that on wrong codes.
struct RendezvousLimits {
  int hosts = 100'000;
  int hosts_per_address = 64;
  int tunnels = 4096;  ///< Each guest holds one while it looks for a direct path, and for ten seconds after.
  int tunnels_per_address = 64;
  int tunnel_bytes_per_second = 256'000;  ///< Each way, headers included. What is over it is lost.
  int requests_per_second = 256;          ///< From one address.
  int wrong_codes_per_minute = 10;        ///< From one address. Past it, no code works for that address for a while.
};

struct RendezvousStats {
  int hosts = 0;
  int tunnels = 0;
  std::uint64_t lookups = 0;
  std::uint64_t wrong_codes = 0;
  std::uint64_t tunnelled_bytes = 0;
  std::uint64_t rejected = 0;  ///< Unreadable, forged, or past a limit.
};

/// Introduces guests to hosts, and carries their encrypted datagrams where no direct path exists. It stores nothing:
/// after a restart, hosts register again under the same codes.
class RendezvousServer {
 public:
  /// Throws std::invalid_argument for a limit below 1.
  explicit RendezvousServer(std::shared_ptr<DatagramSocket> socket, const RendezvousLimits& limits = {});
  RendezvousServer(RendezvousServer&& other) noexcept;
  RendezvousServer& operator=(RendezvousServer&& other) noexcept;
  ~RendezvousServer();

  void update(Time now);
  /// Blocks until a datagram has come, for at most `limit`, or until a signal arrives.
  void wait(Duration limit = std::chrono::milliseconds{250});

  [[nodiscard]] Address address() const;
  [[nodiscard]] RendezvousStats stats() const;

 private:
  class Core;
  std::unique_ptr<Core> core_;
};

}  // namespace netcore
