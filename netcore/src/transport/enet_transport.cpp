#include "transport/enet_transport.hpp"

#include <algorithm>
#include <deque>
#include <stdexcept>
#include <utility>

#include "platform/wait.hpp"
#include "transport/enet_host.hpp"
#include "transport/enet_wire.hpp"
#include "transport/link_rules.hpp"
#include "transport/packet_filter.hpp"

namespace netcore {
namespace {

using State = EnetLink::State;
using EventKind = TransportEvent::Kind;

constexpr std::size_t spare_connects = 8;
constexpr std::size_t reads_between_clock_checks = 8;

EnetOptions checked(EnetOptions options) {
  if (options.max_links == 0 || options.max_links > max_enet_links) {
    throw std::invalid_argument("max_links must be from 1 to " + std::to_string(max_enet_links) + ", not " +
                                std::to_string(options.max_links));
  }
  if (!options.is_server) options.max_links = std::min(options.max_links + spare_connects, max_enet_links);
  if (std::ranges::find(options.sockets, nullptr) != options.sockets.end())
    throw std::invalid_argument("a socket is null");
  if (options.sockets.empty()) options.sockets = {open_udp(any_address)};
  return options;
}

void on_delivered(ENetPacket* packet) { static_cast<EnetLink*>(packet->userData)->backlog -= packet->dataLength; }

class EnetTransport final : public Transport {
 public:
  explicit EnetTransport(EnetOptions options)
      : options_(checked(std::move(options))),
        links_(options_.max_links),
        filter_(options_, links_),
        host_(options_.max_links, options_.seed) {
    links_.attach(host_.peers());
  }

  LinkId connect(Address address) override {
    if (links_.full()) return lost_.emplace_back(links_.void_id());
    EnetLink& link = links_.add_outgoing(*options_.sockets.front(), dialable(address));
    host_.connect(link, links_.find_connected_to(link.path.remote));
    flush_later(link);
    return link.id;
  }

  void close(LinkId id) override {
    EnetLink* link = links_.find(id);
    if (link != nullptr && link->state == State::open) {
      links_.set_state(*link, State::closing);
      host_.disconnect_later(*link);
      flush_later(*link);
      watch(*link);
      link->deadline = now_ + closing_time;
    } else if (link == nullptr || link->state != State::closing) {
      drop(id);
    }
  }

  void drop(LinkId id) override {
    std::erase(lost_, id);
    EnetLink* link = links_.find(id);
    if (link == nullptr) return;
    host_.disconnect_now(*link);
    link->socket->flush();
    links_.remove(*link);
  }

  void wait(Duration limit) override {
    flush();
    WaitSet set{.limit = lost_.empty() ? limit : Duration::zero()};
    for (const LinkId id : watched_) {
      if (const EnetLink* link = links_.find(id))
        set.limit = std::min(set.limit, host_.plan_resends(*link->peer).value_or(limit));
    }
    for (const auto& socket : options_.sockets) socket->prepare_wait(set);
    platform::wait_for(set);
  }

  void update(Time now) override {
    now_ += std::max(now - told_.value_or(now), Duration::zero());
    told_ = now;
    host_.set_time(now_.time_since_epoch());
    filter_.update(now_);
    std::erase_if(watched_, [this](LinkId id) { return !keep_watching(id); });
    unread_.clear();
    for (const auto& socket : options_.sockets) {
      socket->update(now);
      unread_.push_back(socket.get());
    }
    reads_ = 0;
  }

  std::optional<TransportEvent> poll() override {
    received_.reset();
    while (lost_.empty()) {
      std::optional<ENetEvent> event = host_.next_event();
      if (!event && unread_.empty()) return std::nullopt;
      if (!event) event = read_next();
      if (!event) continue;
      if (const std::optional<TransportEvent> news = translate(*event)) return news;
    }
    const LinkId id = lost_.front();
    lost_.pop_front();
    return TransportEvent{.kind = EventKind::closed, .link = id};
  }

  void send(LinkId id, Channel channel, ByteView message) override {
    require_fit(message, size_limit(channel) + sealing_allowance);
    links_.prefetch(LinkTable::index_in(id));
    EnetLink* link = links_.find(id);
    if (link == nullptr || link->state != State::open) return;

    const bool reliable = channel != Channel::live;
    // A tick serves its clients in turn. The previous one's datagram is built now, while its memory is in the cache.
    if (!reliable && !link->unflushed) flush_links();
    OwnedPacket packet{enet_packet_create(message.data(), message.size(),
                                          reliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED)};
    if (!packet) throw std::bad_alloc{};
    if (enet_peer_send(link->peer, static_cast<enet_uint8>(channel), packet.get()) != 0) return;
    ENetPacket& queued = *packet.release();
    flush_later(*link);
    if (!reliable) return;

    queued.userData = link;
    queued.freeCallback = on_delivered;
    link->backlog += message.size();
    if (link->backlog > options_.max_backlog) give_up(*link);
  }

  void flush() override {
    flush_links();
    for (const auto& socket : options_.sockets) socket->flush();
  }

  [[nodiscard]] std::size_t backlog(LinkId id) const override {
    const EnetLink* link = links_.find(id);
    return link == nullptr ? 0 : link->backlog;
  }

  [[nodiscard]] bool closing() const override { return links_.closing() > 0; }

  [[nodiscard]] Address remote_address(LinkId id) const override {
    const EnetLink* link = links_.find(id);
    return link == nullptr ? Address{} : link->path.remote;
  }

  [[nodiscard]] Address local_address() const override { return options_.sockets.front()->address(); }

  [[nodiscard]] Traffic traffic() const override {
    Traffic traffic = host_.traffic();
    traffic.bytes_received = bytes_received_;
    traffic.datagrams_received = datagrams_received_;
    traffic.rejected = filter_.rejected();
    return traffic;
  }

 private:
  // The sockets take turns, so that a flood on one cannot starve another.
  std::optional<ENetEvent> read_next() {
    if (!has_time_to_read()) unread_.clear();
    while (!unread_.empty()) {
      DatagramSocket* socket = unread_[reads_ % unread_.size()];
      if (const std::optional<DatagramSocket::Received> datagram = socket->receive()) {
        ++reads_;
        return take(*socket, *datagram);
      }
      std::erase(unread_, socket);
    }
    // Only now, as the acknowledgements may have been among what was read.
    resend_overdue();
    flush();
    return std::nullopt;
  }

  bool has_time_to_read() {
    if (!options_.receive_time || reads_ % reads_between_clock_checks != 0) return true;
    const Time real_now = netcore::now();
    if (reads_ == 0) read_until_ = real_now + *options_.receive_time;
    return reads_ == 0 || real_now < read_until_;
  }

  std::optional<ENetEvent> take(DatagramSocket& socket, const DatagramSocket::Received& datagram) {
    if (const std::optional<std::size_t> index = addressed_peer(datagram.bytes)) links_.prefetch(*index);
    ++datagrams_received_;
    bytes_received_ += wire_size(datagram.path.remote, datagram.bytes);
    const PacketFilter::Verdict verdict = filter_.check(socket, datagram);
    if (verdict.needs_answer) flush_later(*verdict.link);
    if (verdict.repeat_accept) to_resend_.push_back(verdict.link->id);
    return verdict.accepted.empty() ? std::nullopt : host_.receive(*verdict.link, verdict.accepted);
  }

  void resend_overdue() {
    for (const LinkId id : to_resend_) {
      EnetLink* link = links_.find(id);
      if (link == nullptr) continue;
      if (link->state == State::half_open) EnetHost::make_overdue(*link->peer);
      host_.resend(*link);
    }
    to_resend_.clear();
  }

  void flush_later(EnetLink& link) {
    if (!std::exchange(link.unflushed, true)) to_flush_.push_back(link.id);
  }

  // As far as the sockets, which may hold the datagrams until their own flush.
  void flush_links() {
    for (const LinkId id : to_flush_) {
      EnetLink* link = links_.find(id);
      if (link == nullptr) continue;
      link->unflushed = false;
      host_.flush(*link);
      if (link->state != State::half_open && EnetHost::awaits_acknowledgement(*link->peer)) watch(*link);
    }
    to_flush_.clear();
  }

  std::optional<TransportEvent> translate(const ENetEvent& event) {
    received_.reset(event.packet);
    EnetLink* link = links_.at(event.peer->incomingPeerID);
    if (link == nullptr) return std::nullopt;
    switch (event.type) {
      case ENET_EVENT_TYPE_CONNECT: return on_connected(*link);
      case ENET_EVENT_TYPE_DISCONNECT: report_and_remove(*link); return std::nullopt;
      default:
        if (link->state != State::open) return std::nullopt;
        return TransportEvent{.link = link->id,
                              .channel = static_cast<Channel>(event.channelID),
                              .data = std::as_bytes(std::span{received_->data, received_->dataLength})};
    }
  }

  TransportEvent on_connected(EnetLink& link) {
    EnetHost::tune(*link.peer);
    // If our acknowledgement is lost, the server repeats its answer only when it hears from us.
    if (link.state == State::connecting) enet_peer_ping(link.peer);
    links_.set_state(link, State::open);
    link.deadline = Time::max();
    flush_later(link);
    return {.kind = EventKind::connected, .link = link.id};
  }

  // Only links that wait for an answer have timers, so an update costs nothing for the others.
  void watch(EnetLink& link) {
    if (std::exchange(link.watched, true)) return;
    watched_.push_back(link.id);
    link.deadline = Time::max();
  }

  bool keep_watching(LinkId id) {
    EnetLink* link = links_.find(id);
    if (link == nullptr) return false;
    const std::optional<Duration> until_resend = host_.plan_resends(*link->peer);
    if (link->state != State::closing) {
      if (!until_resend) return link->watched = false;
      const std::uint32_t acknowledged = link->peer->lastReceiveTime;
      const bool progress = std::exchange(link->last_acknowledged, acknowledged) != acknowledged;
      if (progress || link->deadline == Time::max()) link->deadline = now_ + patience;
    }
    if (now_ >= link->deadline) {
      give_up(*link);
      return false;
    }
    if (until_resend == Duration::zero()) to_resend_.push_back(id);
    return true;
  }

  void give_up(EnetLink& link) {
    host_.disconnect_now(link);
    report_and_remove(link);
  }

  void report_and_remove(EnetLink& link) {
    if (link.state == State::connecting || link.state == State::open) lost_.push_back(link.id);
    links_.remove(link);
  }

  EnetOptions options_;
  LinkTable links_;  // Before `host_`: packets that it destroys report to their links.
  PacketFilter filter_;
  EnetHost host_;
  std::optional<Time> told_;
  Time now_{};  // Counts from the first update, which may be told any time, and never runs backward.

  std::vector<LinkId> to_flush_;
  std::vector<LinkId> to_resend_;
  std::vector<LinkId> watched_;
  std::deque<LinkId> lost_;  // Their `closed` events are still to be polled.

  std::vector<DatagramSocket*> unread_;  // Those that this update has not drained yet.
  std::size_t reads_ = 0;
  Time read_until_{};
  OwnedPacket received_;
  std::uint64_t datagrams_received_ = 0;
  std::uint64_t bytes_received_ = 0;
};

}  // namespace

std::unique_ptr<Transport> open_enet(EnetOptions options) {
  return std::make_unique<EnetTransport>(std::move(options));
}

}  // namespace netcore
