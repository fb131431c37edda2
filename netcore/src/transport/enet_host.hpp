// ENet's host, driven one link at a time.
#pragma once

#include <enet/enet.h>

#include <memory>
#include <optional>
#include <span>

#include "transport/enet_platform.hpp"
#include "transport/fault_model.hpp"
#include "transport/link_table.hpp"

namespace netcore {

struct PacketDeleter {
  void operator()(ENetPacket* packet) const { enet_packet_destroy(packet); }
};
using OwnedPacket = std::unique_ptr<ENetPacket, PacketDeleter>;

/// Each of ENet's calls sweeps its whole table of peers, which at thousands of links costs more than the traffic.
/// So ENet is only ever shown a table of one: the peer that the call is about. All that the call sends is then for
/// that link's socket and path, and ENet needs no addresses.
class EnetHost {
 public:
  /// With no seed, its random numbers are the system's. Throws std::runtime_error if ENet is linked wrongly.
  EnetHost(std::size_t peers, std::optional<std::uint64_t> seed);
  EnetHost(const EnetHost&) = delete;
  EnetHost& operator=(const EnetHost&) = delete;
  ~EnetHost();

  [[nodiscard]] std::span<ENetPeer> peers() const { return peers_; }
  /// Only what was sent.
  [[nodiscard]] const Traffic& traffic() const { return traffic_; }
  void set_time(Duration elapsed);

  /// `older` is a link to the same server, if there is one.
  void connect(EnetLink& link, const EnetLink* older);
  /// Call when a peer has connected.
  static void tune(ENetPeer& peer);
  void disconnect_later(EnetLink& link);
  void disconnect_now(EnetLink& link);

  /// An event for what has been received already.
  std::optional<ENetEvent> next_event();
  /// Call only when `next_event` has nothing. The acknowledgements wait for `flush`.
  std::optional<ENetEvent> receive(EnetLink& link, ByteView datagram);
  void flush(EnetLink& link);
  /// Flushes, and sends again what is overdue.
  void resend(EnetLink& link);

  /// Sets when each of a peer's unacknowledged commands is overdue, and tells how long it is until the first.
  std::optional<Duration> plan_resends(ENetPeer& peer) const;
  static void make_overdue(ENetPeer& peer);
  static bool awaits_acknowledgement(const ENetPeer& peer);

 private:
  template <class Call>
  void with_peer_of(EnetLink& link, Call call);
  int service(ENetEvent* event);
  std::uint64_t random();

  EnetIo io_;
  ENetHost* host_ = nullptr;
  std::span<ENetPeer> peers_;
  std::optional<FaultDice> dice_;
  Traffic traffic_;
};

}  // namespace netcore
