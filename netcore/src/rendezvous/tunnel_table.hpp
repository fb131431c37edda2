#pragma once

#include <map>
#include <unordered_map>
#include <utility>

#include "rendezvous/host_directory.hpp"
#include "transport/rate_limit.hpp"

namespace netcore::detail {

// A rendezvous server's tunnels. One carries nothing until its guest and its host have both asked for it.
class TunnelTable {
 public:
  TunnelTable(const RendezvousLimits& limits, const HostDirectory& hosts) : limits_{&limits}, hosts_{&hosts} {}

  // The same guest gets the same one again. None past a limit.
  std::optional<TunnelId> ask(const Path& guest, JoinCode code, Time now);
  void accept(TunnelId id, const Address& host, Nonce nonce);
  // Where a datagram of this size goes. Null if its sender is neither end, or is over the cap.
  const Path* route(TunnelId id, const Address& from, std::size_t size, Time now);

  void expire(Time now);
  [[nodiscard]] std::size_t size() const { return tunnels_.size(); }

 private:
  struct Tunnel {
    Path guest;
    JoinCode code{};
    std::optional<Nonce> accepted_by;  // the host's, so that a host who takes the code over must ask anew
    RateLimit up;
    RateLimit down;
    Time used_at;  // by the guest, so that a host cannot go on sending to one who has left
  };

  const RendezvousLimits* limits_;
  const HostDirectory* hosts_;
  std::unordered_map<TunnelId, Tunnel> tunnels_;
  std::map<std::pair<Address, JoinCode>, TunnelId> by_ends_;
  std::map<Origin, int> per_origin_;
};

}  // namespace netcore::detail
