#include "transport/enet_host.hpp"

#include <enet/time.h>

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

#include "platform/network.hpp"
#include "transport/link_rules.hpp"
#include "transport/random.hpp"

namespace netcore {
namespace {

constexpr enet_uint32 never = std::numeric_limits<enet_uint32>::max();
constexpr enet_uint32 mtu = 1392;
// Twice what a history transfer keeps in flight, so that it never holds up the control channel.
constexpr enet_uint32 window = 128 * 1024;
// Only a backstop: at this limit ENet refuses even the message that would let the others out.
constexpr std::size_t max_waiting_data = std::size_t{2} << 20U;
// A step of the wall clock makes ENet measure a round trip of many seconds.
constexpr enet_uint32 longest_first_wait = 2000;

constexpr enet_uint32 in_enet_time(std::chrono::milliseconds time) { return static_cast<enet_uint32>(time.count()); }

ENetAddress to_enet(Address address) { return {ENET_HOST_TO_NET_32(address.host), address.port}; }

template <class Visit>
void for_each_unacknowledged(ENetPeer& peer, Visit visit) {
  ENetList* const list = &peer.sentReliableCommands;
  for (ENetListIterator node = enet_list_begin(list); node != enet_list_end(list); node = enet_list_next(node)) {
    visit(*static_cast<ENetOutgoingCommand*>(static_cast<void*>(node)));
  }
}

// ENet's time-outs follow the wall clock, and its pings are wasted on a link that carries a message each tick.
void stop_own_timers(ENetPeer& peer) {
  enet_peer_timeout(&peer, 0, never, never);
  enet_peer_ping_interval(&peer, never);
}

// Nothing acknowledges a connect, so ENet would start from a guess of 500 ms. The answer to it tells the truth.
void measure_connect(ENetPeer& peer) {
  for_each_unacknowledged(peer, [&peer](const ENetOutgoingCommand& connect) {
    if (connect.sendAttempts > 1) return;  // The answer may be to any of them.
    peer.roundTripTime = std::max<enet_uint32>(ENET_TIME_DIFFERENCE(peer.host->serviceTime, connect.sentTime), 1);
    peer.lastReceiveTime = peer.host->serviceTime;
  });
}

// ENet numbers its answer to a connect 1, so a forger could acknowledge it unseen. A random number proves the address.
void set_challenge(ENetPeer& peer) {
  std::uint16_t number = 0;
  random_bytes(std::as_writable_bytes(std::span{&number, 1}));
  peer.outgoingReliableSequenceNumber = std::max<std::uint16_t>(number, 1);
}

// A server that has restarted may give a new link the peer number of our old one, and then only ENet's two-bit session
// numbers tell their datagrams apart. A server always picks other ones than a connect names.
void shun_sessions_in_use(ENetPeer& peer, std::span<const ENetPeer> others, ENetAddress server) {
  for (const ENetPeer& other : others) {
    const bool same_server = other.address.host == server.host && other.address.port == server.port;
    if (!same_server || other.state < ENET_PEER_STATE_CONNECTED) continue;
    peer.incomingSessionID = other.incomingSessionID;
    peer.outgoingSessionID = other.outgoingSessionID;
  }
}

std::optional<ENetEvent> event_if(int result, const ENetEvent& event) {
  return result > 0 ? std::optional{event} : std::nullopt;
}

}  // namespace

EnetHost::EnetHost(Address address, std::size_t peers, Doorman& doorman) : doorman_(doorman) {
  start_sodium();
  if (enet_initialize() != 0) throw std::runtime_error("ENet could not start");
  const ENetAddress native = to_enet(address);
  host_ = enet_host_create(&native, peers, channel_count, 0, 0);
  if (host_ == nullptr) {
    const std::string cause = platform::last_socket_error();
    enet_deinitialize();
    throw std::runtime_error("cannot listen on " + to_string(address) + ": " + cause);
  }
  peers_ = {host_->peers, peers};
  host_->maximumPacketSize = max_reliable_size + sealing_allowance;
  host_->maximumWaitingData = max_waiting_data;
  host_->intercept = intercept;
  host_->compressor.context = this;  // A host has no other place for a pointer, and nothing is compressed.
}

EnetHost::~EnetHost() {
  show(peers_);
  enet_host_destroy(host_);
  enet_deinitialize();
}

void EnetHost::connect(ENetPeer& peer, Address address) {
  const ENetAddress native = to_enet(address);
  shun_sessions_in_use(peer, peers_, native);
  show({&peer, 1});
  if (enet_host_connect(host_, &native, channel_count, 0) == nullptr) throw std::bad_alloc{};
  peer.roundTripTime = in_enet_time(connect_resend_wait - least_resend_margin);
  stop_own_timers(peer);
}

void EnetHost::tune(ENetPeer& peer) {
  stop_own_timers(peer);
  peer.packetThrottle = ENET_PEER_PACKET_THROTTLE_SCALE;
  peer.packetThrottleDeceleration = 0;  // Or a rising round trip would make ENet drop live messages.
  peer.mtu = mtu;                       // With the other end's choice, a live message might turn into fragments.
  peer.windowSize = window;
  peer.roundTripTimeVariance = peer.roundTripTime / 8;
}

void EnetHost::flush(ENetPeer& peer) {
  show({&peer, 1});
  enet_host_flush(host_);
  collect_counters();
}

void EnetHost::disconnect_later(ENetPeer& peer) {
  show({&peer, 1});
  enet_peer_disconnect_later(&peer, 0);
}

void EnetHost::disconnect_now(ENetPeer& peer) {
  if (peer.state == ENET_PEER_STATE_CONNECTING) enet_peer_reset(&peer);  // There is no peer number to write to yet.
  show({&peer, 1});
  enet_peer_disconnect_now(&peer, 0);
  collect_counters();
}

void EnetHost::send_raw(Address to, ByteView datagram) {
  platform::send_datagram(socket(), to, datagram);
  traffic_.bytes_sent += datagram.size() + ip_and_udp_headers;
  ++traffic_.datagrams_sent;
}

std::optional<ENetEvent> EnetHost::next_event() {
  ENetEvent event{};
  return event_if(enet_host_check_events(host_, &event), event);
}

std::optional<ENetEvent> EnetHost::receive() {
  show({});
  ENetEvent event{};
  const int result = service(event);
  if (result < 0) ++traffic_.rejected;  // A datagram too large for ENet's buffer.
  return event_if(result, event);
}

std::optional<ENetEvent> EnetHost::resend(ENetPeer& peer) {
  peer.nextTimeout = enet_time_get();
  show({&peer, 1});
  ENetEvent event{};
  return event_if(service(event), event);
}

std::optional<Duration> EnetHost::plan_resends(ENetPeer& peer) {
  const enet_uint32 margin = std::max(4 * peer.roundTripTimeVariance, in_enet_time(least_resend_margin));
  const enet_uint32 first_wait = std::min(peer.roundTripTime + margin, longest_first_wait);
  const enet_uint32 longest_wait = std::max(first_wait, in_enet_time(longest_resend_wait));
  const enet_uint32 now = enet_time_get();

  enet_uint32 soonest = never;
  for_each_unacknowledged(peer, [&](ENetOutgoingCommand& command) {
    const int doublings = std::clamp(command.sendAttempts - 2, 0, 8);
    command.roundTripTimeout = std::min(first_wait << static_cast<unsigned>(doublings), longest_wait);
    const enet_uint32 waited = ENET_TIME_DIFFERENCE(now, command.sentTime);
    soonest = std::min(soonest, command.roundTripTimeout - std::min(waited, command.roundTripTimeout));
  });
  if (soonest == never) return std::nullopt;
  return std::chrono::milliseconds{soonest};
}

void EnetHost::make_overdue(ENetPeer& peer) {
  for_each_unacknowledged(peer, [](ENetOutgoingCommand& command) { command.roundTripTimeout = 0; });
}

bool EnetHost::awaits_acknowledgement(const ENetPeer& peer) { return !enet_list_empty(&peer.sentReliableCommands); }

int EnetHost::intercept(ENetHost* host, ENetEvent* /*event*/) noexcept {
  return static_cast<EnetHost*>(host->compressor.context)->let_in() ? 0 : 1;
}

bool EnetHost::let_in() {
  const std::span<enet_uint8> datagram{host_->receivedData, host_->receivedDataLength};
  const Address from{ENET_NET_TO_HOST_32(host_->receivedAddress.host), host_->receivedAddress.port};
  const Doorman::Pass pass = doorman_.admit(from, std::as_bytes(datagram));
  if (pass.peer == nullptr) return false;

  if (pass.peer->state == ENET_PEER_STATE_CONNECTING) measure_connect(*pass.peer);
  if (pass.peer->state == ENET_PEER_STATE_DISCONNECTED) {
    set_challenge(*pass.peer);
  } else {
    // The low 12 bits of a datagram number its peer, which in a table of one is peer 0.
    datagram[0] &= 0xf0U;
    datagram[1] = 0;
  }
  host_->receivedDataLength = pass.length;
  show({pass.peer, 1});
  return true;
}

void EnetHost::show(std::span<ENetPeer> peers) {
  host_->peers = peers.empty() ? peers_.data() : peers.data();
  host_->peerCount = peers.size();
}

int EnetHost::service(ENetEvent& event) {
  // ENet's sharing of bandwidth is never due: it would send a command to every peer after each connect.
  host_->bandwidthThrottleEpoch = enet_time_get();
  host_->recalculateBandwidthLimits = 0;
  const int result = enet_host_service(host_, &event, 0);
  collect_counters();
  return result;
}

// ENet's counters are 32 bits wide.
void EnetHost::collect_counters() {
  const std::uint64_t sent = std::exchange(host_->totalSentPackets, 0);
  const std::uint64_t received = std::exchange(host_->totalReceivedPackets, 0);
  traffic_.datagrams_sent += sent;
  traffic_.datagrams_received += received;
  traffic_.bytes_sent += std::exchange(host_->totalSentData, 0) + sent * ip_and_udp_headers;
  traffic_.bytes_received += std::exchange(host_->totalReceivedData, 0) + received * ip_and_udp_headers;
}

}  // namespace netcore
