// Decides which datagrams reach ENet, and who gets a link.
#pragma once

#include <cstdint>
#include <vector>

#include "transport/enet_host.hpp"
#include "transport/enet_links.hpp"
#include "transport/enet_transport.hpp"

namespace netcore {

/// What the gate leaves for the transport to do once ENet's call has returned.
struct EnetChores {
  struct Query {
    Address from;
    Bytes datagram;
  };

  std::vector<LinkId> to_flush;
  std::vector<LinkId> to_resend;
  std::vector<Query> queries;

  void flush_later(EnetLink& link) {
    if (!std::exchange(link.unflushed, true)) to_flush.push_back(link.id);
  }
};

class EnetGate final : public EnetHost::Doorman {
 public:
  /// Keeps all three references.
  EnetGate(const EnetOptions& options, EnetLinks& links, EnetChores& chores);

  /// Also ends the half-open connects whose time is up.
  void update(Time now);
  Pass admit(Address from, ByteView datagram) override;
  [[nodiscard]] std::uint64_t rejected() const { return rejected_; }

 private:
  Pass admit_to_link(EnetLink& link, ByteView datagram);
  Pass admit_connect(Address from, std::uint32_t number, ByteView datagram);
  Pass take_query(Address from, ByteView datagram);
  bool make_room_for(Address caller);
  void evict(EnetLink& half_open);
  Pass reject();

  const EnetOptions& options_;
  EnetLinks& links_;
  EnetChores& chores_;
  HostRateLimit connects_;
  HostRateLimit queries_;
  Time now_{};
  std::uint64_t rejected_ = 0;
};

}  // namespace netcore
