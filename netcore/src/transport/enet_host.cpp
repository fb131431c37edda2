#include "transport/enet_host.hpp"

#include <enet/time.h>

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

#include "transport/link_rules.hpp"
#include "transport/random.hpp"

namespace netcore {
namespace {

constexpr enet_uint32 enet_mtu = max_datagram_size - tunnel_header_size;
constexpr enet_uint32 never = std::numeric_limits<enet_uint32>::max();
// ENet takes a time of 0 for "not set".
constexpr enet_uint32 first_millisecond = 1;
// Twice what a history transfer keeps in flight, so that it never holds up the control channel.
constexpr enet_uint32 window = 128 * 1024;
// Only a backstop: at this limit ENet refuses even the message that would let the others out.
constexpr std::size_t max_waiting_data = std::size_t{2} << 20U;
// A stall at either end makes ENet measure a round trip of many seconds.
constexpr enet_uint32 longest_first_wait = 2000;
// ENet 1.3.18 shifts an int by a command's count of attempts.
constexpr enet_uint16 most_counted_attempts = 10;

static_assert(sizeof(ENetProtocolHeader) + sizeof(ENetProtocolSendFragment) + max_live_size + sealing_allowance <=
                  max_datagram_size,
              "ENet would send the largest live message as reliable fragments");

constexpr enet_uint32 in_enet_time(Duration time) {
  return static_cast<enet_uint32>(time / std::chrono::milliseconds{1});
}

template <class Visit>
void for_each_unacknowledged(ENetPeer& peer, Visit visit) {
  ENetList* const list = &peer.sentReliableCommands;
  for (ENetListIterator node = enet_list_begin(list); node != enet_list_end(list); node = enet_list_next(node)) {
    visit(*static_cast<ENetOutgoingCommand*>(static_cast<void*>(node)));
  }
}

// The transport has time-outs of its own, and pings are wasted on a link that carries a message each tick.
void stop_own_timers(ENetPeer& peer) {
  enet_peer_timeout(&peer, 0, never, never);
  enet_peer_ping_interval(&peer, never);
}

// Nothing acknowledges a connect, so ENet would start from a guessed round trip. The answer to it gives the real one.
void measure_connect(ENetPeer& peer, enet_uint32 now) {
  for_each_unacknowledged(peer, [&](const ENetOutgoingCommand& connect) {
    if (connect.sendAttempts > 1) return;  // The answer may be to any of them.
    peer.roundTripTime = std::max<enet_uint32>(ENET_TIME_DIFFERENCE(now, connect.sentTime), 1);
    peer.lastReceiveTime = now;
  });
}

// ENet calls this between reading a datagram and parsing it.
int show_receiving_peer(ENetHost* host, ENetEvent* /*event*/) {
  host->peerCount = 1;
  if (host->peers->state == ENET_PEER_STATE_DISCONNECTED) return 0;  // A connect names no peer.
  // The low 12 bits of a datagram number its peer, which in a table of one is peer 0.
  const std::span<enet_uint8, 2> number{host->receivedData, 2};
  number[0] &= 0xf0U;
  number[1] = 0;
  return 0;
}

std::optional<ENetEvent> event_if(int result, const ENetEvent& event) {
  return result > 0 ? std::optional{event} : std::nullopt;
}

}  // namespace

EnetHost::EnetHost(std::size_t peers, std::optional<std::uint64_t> seed)
    : io_{.milliseconds = first_millisecond}, dice_{seed} {
  const EnetScope scope{io_};
  host_ = enet_host_create(nullptr, peers, channel_count, 0, 0);
  if (!io_.attached) {
    enet_host_destroy(host_);
    throw std::runtime_error(
        "ENet does not call netcore's socket functions: link netcore before ENet and leave its enet_* symbols "
        "visible, or build netcore with NETCORE_ENET_SOURCE");
  }
  if (host_ == nullptr) throw std::bad_alloc{};
  peers_ = {host_->peers, peers};
  host_->mtu = enet_mtu;
  host_->maximumPacketSize = max_reliable_size + sealing_allowance;
  host_->maximumWaitingData = max_waiting_data;
  host_->intercept = show_receiving_peer;
}

EnetHost::~EnetHost() {
  const EnetScope scope{io_};
  host_->peers = peers_.data();
  host_->peerCount = peers_.size();
  enet_host_destroy(host_);
}

void EnetHost::set_time(Duration elapsed) { io_.milliseconds = first_millisecond + in_enet_time(elapsed); }

// The socket is called only once ENet has returned, so it may throw, or use an ENet of its own.
template <class Call>
void EnetHost::with_peer_of(EnetLink& link, Call call) {
  host_->peers = link.peer;
  host_->peerCount = 1;
  io_.outgoing.clear();
  io_.outgoing_sizes.clear();
  {
    const EnetScope scope{io_};
    call(*link.peer);
  }
  ByteView rest = io_.outgoing;
  for (const std::size_t size : io_.outgoing_sizes) {
    link.socket->send(link.path, rest.first(size));
    traffic_.bytes_sent += wire_size(link.path.remote, rest.first(size));
    ++traffic_.datagrams_sent;
    rest = rest.subspan(size);
  }
}

void EnetHost::connect(EnetLink& link, const EnetLink* older) {
  with_peer_of(link, [&](ENetPeer& peer) {
    // A server that has restarted may give the new link the peer number of the old one, and then only ENet's two-bit
    // session numbers tell their datagrams apart. A server always picks other ones than a connect names.
    if (older != nullptr) {
      peer.incomingSessionID = older->peer->incomingSessionID;
      peer.outgoingSessionID = older->peer->outgoingSessionID;
    }
    host_->randomSeed = static_cast<enet_uint32>(random());
    const ENetAddress nowhere{};
    if (enet_host_connect(host_, &nowhere, channel_count, 0) == nullptr) throw std::bad_alloc{};
    peer.roundTripTime = in_enet_time(connect_resend_wait - least_resend_margin);
    stop_own_timers(peer);
  });
}

void EnetHost::tune(ENetPeer& peer) {
  stop_own_timers(peer);
  peer.packetThrottle = ENET_PEER_PACKET_THROTTLE_SCALE;
  peer.packetThrottleDeceleration = 0;  // Or a rising round trip would make ENet drop live messages.
  peer.mtu = enet_mtu;                  // With the other end's choice, a live message might turn into fragments.
  peer.windowSize = window;
  peer.roundTripTimeVariance = peer.roundTripTime / 8;
}

void EnetHost::disconnect_later(EnetLink& link) {
  with_peer_of(link, [](ENetPeer& peer) { enet_peer_disconnect_later(&peer, 0); });
}

void EnetHost::disconnect_now(EnetLink& link) {
  with_peer_of(link, [](ENetPeer& peer) {
    if (peer.state == ENET_PEER_STATE_CONNECTING) enet_peer_reset(&peer);  // There is no peer number to write to yet.
    enet_peer_disconnect_now(&peer, 0);
  });
}

std::optional<ENetEvent> EnetHost::next_event() {
  ENetEvent event{};
  return event_if(enet_host_check_events(host_, &event), event);
}

std::optional<ENetEvent> EnetHost::receive(EnetLink& link, ByteView datagram) {
  ENetEvent event{};
  int result = 0;
  with_peer_of(link, [&](ENetPeer& peer) {
    if (peer.state == ENET_PEER_STATE_CONNECTING) measure_connect(peer, io_.milliseconds);
    // ENet numbers its answer to a connect 1, which a forger could acknowledge unseen. A random number proves the
    // address.
    if (peer.state == ENET_PEER_STATE_DISCONNECTED) {
      peer.outgoingReliableSequenceNumber = std::max<enet_uint16>(static_cast<enet_uint16>(random()), 1);
    }
    host_->peerCount = 0;  // ENet sends before it reads. `show_receiving_peer` undoes this.
    io_.incoming = datagram;
    result = service(&event);
  });
  return event_if(result, event);
}

void EnetHost::flush(EnetLink& link) {
  with_peer_of(link, [this](ENetPeer& /*peer*/) { enet_host_flush(host_); });
}

void EnetHost::resend(EnetLink& link) {
  with_peer_of(link, [this](ENetPeer& peer) {
    peer.nextTimeout = io_.milliseconds;
    service(nullptr);
  });
}

std::optional<Duration> EnetHost::plan_resends(ENetPeer& peer) const {
  const enet_uint32 margin = std::max(4 * peer.roundTripTimeVariance, in_enet_time(least_resend_margin));
  const enet_uint32 first_wait = std::min(peer.roundTripTime + margin, longest_first_wait);
  const enet_uint32 longest_wait = std::max(first_wait, in_enet_time(longest_resend_wait));

  enet_uint32 soonest = never;
  for_each_unacknowledged(peer, [&](ENetOutgoingCommand& command) {
    command.sendAttempts = std::min(command.sendAttempts, most_counted_attempts);
    const int doublings = std::max(command.sendAttempts - 2, 0);
    command.roundTripTimeout = std::min(first_wait << static_cast<unsigned>(doublings), longest_wait);
    const enet_uint32 waited = ENET_TIME_DIFFERENCE(io_.milliseconds, command.sentTime);
    soonest = std::min(soonest, command.roundTripTimeout - std::min(waited, command.roundTripTimeout));
  });
  if (soonest == never) return std::nullopt;
  return std::chrono::milliseconds{soonest};
}

void EnetHost::make_overdue(ENetPeer& peer) {
  for_each_unacknowledged(peer, [](ENetOutgoingCommand& command) {
    command.sendAttempts = std::min(command.sendAttempts, most_counted_attempts);
    command.roundTripTimeout = 0;
  });
}

bool EnetHost::awaits_acknowledgement(const ENetPeer& peer) { return !enet_list_empty(&peer.sentReliableCommands); }

int EnetHost::service(ENetEvent* event) {
  // ENet's sharing of bandwidth is never due: it would send a command to every peer after each connect.
  host_->bandwidthThrottleEpoch = io_.milliseconds;
  return enet_host_service(host_, event, 0);
}

std::uint64_t EnetHost::random() { return dice_ ? dice_->next() : random_number(); }

}  // namespace netcore
