// Decides which datagrams reach ENet, and who gets a link.
#pragma once

#include <cstdint>

#include "transport/enet_options.hpp"
#include "transport/link_table.hpp"

namespace netcore {

class PacketFilter {
 public:
  struct Verdict {
    EnetLink* link = nullptr;  ///< None to drop the datagram. A new one for a connect.
    ByteView accepted;         ///< The part that ENet may read.
    bool needs_answer = false;
    /// A half-open link's address may be forged, so the answer to its connect is only repeated when it speaks again.
    bool repeat_accept = false;
  };

  /// Keeps both references.
  PacketFilter(const EnetOptions& options, LinkTable& links);

  /// Also ends the half-open connects whose time is up.
  void update(Time now);
  Verdict check(DatagramSocket& socket, const DatagramSocket::Received& datagram);
  [[nodiscard]] std::uint64_t rejected() const { return rejected_; }

 private:
  Verdict check_on_link(EnetLink& link, ByteView datagram);
  Verdict check_connect(DatagramSocket& socket, const DatagramSocket::Received& datagram, std::uint32_t number);
  bool make_room_for(const Address& remote);
  void evict(EnetLink& half_open);
  Verdict reject();

  const EnetOptions& options_;
  LinkTable& links_;
  HostRateLimit connects_;
  Time now_{};
  std::uint64_t rejected_ = 0;
};

}  // namespace netcore
