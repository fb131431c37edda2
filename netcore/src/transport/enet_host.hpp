// ENet's host, driven one peer at a time.
#pragma once

#include <enet/enet.h>

#include <memory>
#include <optional>
#include <span>

#include "netcore/transport.hpp"

namespace netcore {

struct PacketDeleter {
  void operator()(ENetPacket* packet) const { enet_packet_destroy(packet); }
};
using OwnedPacket = std::unique_ptr<ENetPacket, PacketDeleter>;

/// Each of ENet's calls sweeps its whole table of peers, which at thousands of links costs more than the traffic.
/// So ENet is only ever shown a table of one: the peer that the call, or the datagram, is about.
class EnetHost {
 public:
  /// Sees each datagram before ENet does.
  class Doorman {
   public:
    struct Pass {
      ENetPeer* peer = nullptr;  ///< None to drop the datagram. A free peer for a connect.
      std::size_t length = 0;    ///< How much of the datagram ENet may read.
    };

    virtual ~Doorman() = default;
    virtual Pass admit(Address from, ByteView datagram) = 0;
  };

  /// Throws std::runtime_error with the cause.
  EnetHost(Address address, std::size_t peers, Doorman& doorman);
  EnetHost(const EnetHost&) = delete;
  EnetHost& operator=(const EnetHost&) = delete;
  ~EnetHost();

  [[nodiscard]] ENetPeer& peer(std::size_t index) const { return peers_[index]; }
  [[nodiscard]] ENetSocket socket() const { return host_->socket; }
  [[nodiscard]] Address address() const { return {ENET_NET_TO_HOST_32(host_->address.host), host_->address.port}; }
  [[nodiscard]] Traffic traffic() const { return traffic_; }

  void connect(ENetPeer& peer, Address address);
  /// Call when a peer has connected.
  static void tune(ENetPeer& peer);
  void flush(ENetPeer& peer);
  void disconnect_later(ENetPeer& peer);
  void disconnect_now(ENetPeer& peer);
  void send_raw(Address to, ByteView datagram);

  /// An event for what has been received already.
  std::optional<ENetEvent> next_event();
  /// Reads some of the datagrams that wait.
  std::optional<ENetEvent> receive();
  /// Sends again what is overdue. ENet only does so while it also receives.
  std::optional<ENetEvent> resend(ENetPeer& peer);

  /// Sets when each of a peer's unacknowledged commands is overdue, and tells how long it is until the first.
  static std::optional<Duration> plan_resends(ENetPeer& peer);
  static void make_overdue(ENetPeer& peer);
  static bool awaits_acknowledgement(const ENetPeer& peer);

 private:
  static int intercept(ENetHost* host, ENetEvent* event) noexcept;
  bool let_in();
  void show(std::span<ENetPeer> peers);
  int service(ENetEvent& event);
  void collect_counters();

  Doorman& doorman_;
  ENetHost* host_ = nullptr;
  std::span<ENetPeer> peers_;
  Traffic traffic_;
};

}  // namespace netcore
