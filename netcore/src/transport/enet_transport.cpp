#include "transport/enet_transport.hpp"

#include <algorithm>
#include <deque>
#include <stdexcept>
#include <utility>

#include "platform/network.hpp"
#include "transport/enet_gate.hpp"
#include "transport/link_rules.hpp"

namespace netcore {
namespace {

using State = EnetLink::State;
using EventKind = TransportEvent::Kind;

constexpr std::size_t spare_connects = 8;
constexpr std::size_t largest_socket_buffer = std::size_t{1} << 29U;

EnetOptions checked(EnetOptions options) {
  if (options.max_links == 0 || options.max_links > max_enet_links) {
    throw std::invalid_argument("max_links must be from 1 to " + std::to_string(max_enet_links) + ", not " +
                                std::to_string(options.max_links));
  }
  if (!options.listen) options.max_links = std::min(options.max_links + spare_connects, max_enet_links);
  options.socket_buffer = std::min(options.socket_buffer, largest_socket_buffer);
  return options;
}

void on_delivered(ENetPacket* packet) { static_cast<EnetLink*>(packet->userData)->backlog -= packet->dataLength; }

class EnetTransport final : public Transport {
 public:
  explicit EnetTransport(const EnetOptions& options)
      : options_(checked(options)),
        links_(options_.max_links),
        gate_(options_, links_, chores_),
        host_(options_.listen.value_or(Address{}), options_.max_links, gate_) {
    for (std::size_t index = 0; index < options_.max_links; ++index) links_.attach(index, host_.peer(index));
    const std::size_t granted = platform::grow_socket_buffers(host_.socket(), options_.socket_buffer);
    if (granted < options_.socket_buffer && options_.listen && options_.warn) {
      options_.warn("the socket's buffer is " + std::to_string(granted) + " bytes, not " +
                    std::to_string(options_.socket_buffer) + ": raise net.core.rmem_max, or bursts will be lost");
    }
  }

  LinkId connect(Address address) override {
    if (links_.full()) return lost_.emplace_back(links_.void_id());
    if (address.host == 0) address.host = loopback_host;  // That is where the answer would come from.
    EnetLink& link = links_.add_outgoing(address);
    host_.connect(*link.peer, address);
    chores_.flush_later(link);
    return link.id;
  }

  void close(LinkId id) override {
    EnetLink* link = links_.find(id);
    if (link != nullptr && link->state == State::open) {
      links_.set_state(*link, State::closing);
      host_.disconnect_later(*link->peer);
      chores_.flush_later(*link);
      watch(*link);
      link->deadline = now_ + closing_time;
    } else if (link == nullptr || link->state != State::closing) {
      drop(id);
    }
  }

  void drop(LinkId id) override {
    std::erase(lost_, id);
    if (EnetLink* link = links_.find(id)) end(*link);
  }

  void wait(Duration limit) override {
    flush();
    if (!lost_.empty() || unread_) return;
    for (const LinkId id : watched_) {
      if (const EnetLink* link = links_.find(id)) {
        limit = std::min(limit, EnetHost::plan_resends(*link->peer).value_or(limit));
      }
    }
    platform::wait_readable(host_.socket(), limit);
  }

  void update(Time now) override {
    now_ = now;
    gate_.update(now);
    chores_.to_resend.clear();  // What a flood left undone is due again below, or is asked for again.
    std::erase_if(watched_, [this](LinkId id) { return !keep_watching(id); });
    receiving_ = unread_ = true;
    receive_until_ = Time::max();
  }

  std::optional<TransportEvent> poll() override {
    received_.reset();
    while (lost_.empty()) {
      std::optional<ENetEvent> event = host_.next_event();
      if (!event && !receiving_) return std::nullopt;
      if (!event) event = work();
      if (!event) continue;
      if (const std::optional<TransportEvent> news = translate(*event)) return news;
    }
    const LinkId id = lost_.front();
    lost_.pop_front();
    return TransportEvent{.kind = EventKind::closed, .link = id};
  }

  void send(LinkId id, Channel channel, ByteView message) override {
    require_fit(message, size_limit(channel) + sealing_allowance);
    EnetLink* link = links_.find(id);
    if (link == nullptr || link->state != State::open) return;

    const bool reliable = channel != Channel::live;
    // A tick serves its clients in turn. Sending the last one's datagram now finds its memory still in the cache.
    if (!reliable && !chores_.to_flush.empty() && !link->unflushed) flush();
    OwnedPacket packet{enet_packet_create(message.data(), message.size(),
                                          reliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED)};
    if (!packet) throw std::bad_alloc{};
    if (enet_peer_send(link->peer, static_cast<enet_uint8>(channel), packet.get()) != 0) return;
    ENetPacket& queued = *packet.release();
    chores_.flush_later(*link);
    if (!reliable) return;

    queued.userData = link;
    queued.freeCallback = on_delivered;
    link->backlog += message.size();
    if (link->backlog > options_.max_backlog) give_up(*link);
  }

  void flush() override {
    for (const LinkId id : chores_.to_flush) {
      EnetLink* link = links_.find(id);
      if (link == nullptr) continue;
      link->unflushed = false;
      host_.flush(*link->peer);
      if (link->state != State::half_open && EnetHost::awaits_acknowledgement(*link->peer)) watch(*link);
    }
    chores_.to_flush.clear();
  }

  [[nodiscard]] std::size_t backlog(LinkId id) const override {
    const EnetLink* link = links_.find(id);
    return link == nullptr ? 0 : link->backlog;
  }

  [[nodiscard]] bool closing() const override { return links_.closing() > 0; }

  [[nodiscard]] Address remote_address(LinkId id) const override {
    const EnetLink* link = links_.find(id);
    return link == nullptr ? Address{} : link->address;
  }

  [[nodiscard]] Address local_address() const override { return host_.address(); }

  [[nodiscard]] Traffic traffic() const override {
    Traffic traffic = host_.traffic();
    traffic.rejected += gate_.rejected();
    return traffic;
  }

 private:
  // One step of what an update has to do. The last one sends the acknowledgements.
  std::optional<ENetEvent> work() {
    answer_queries();
    if (has_time_left()) {
      if (!chores_.to_resend.empty()) return resend_next();
      if (unread_) return receive();
    }
    receiving_ = false;
    flush();
    return std::nullopt;
  }

  // A flood must not keep the caller from its tick. The first step is always taken.
  bool has_time_left() {
    const Time real_now = netcore::now();
    if (receive_until_ != Time::max()) return real_now < receive_until_;
    receive_until_ = real_now + options_.receive_time;
    return true;
  }

  // An empty socket is not enough: a program that batches ENet's calls may hold datagrams itself, and may pause
  // once after each.
  std::optional<ENetEvent> receive() {
    const auto datagrams_read = [this] { return host_.traffic().datagrams_received + host_.traffic().rejected; };
    const std::uint64_t before = datagrams_read();
    std::optional<ENetEvent> event = host_.receive();
    const bool progress = event || datagrams_read() != before;
    const bool may_be_a_pause = std::exchange(just_read_, progress) && options_.listen;
    unread_ = progress || may_be_a_pause || platform::wait_readable(host_.socket(), {});
    return event;
  }

  std::optional<ENetEvent> resend_next() {
    EnetLink* link = links_.find(chores_.to_resend.back());
    chores_.to_resend.pop_back();
    if (link == nullptr) return std::nullopt;
    if (link->state == State::half_open) EnetHost::make_overdue(*link->peer);
    return host_.resend(*link->peer);
  }

  void answer_queries() {
    for (const EnetChores::Query& query : std::exchange(chores_.queries, {})) {
      const Bytes reply = options_.answer_query(query.from, query.datagram);
      if (!reply.empty() && reply.size() <= query.datagram.size()) host_.send_raw(query.from, reply);
    }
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
    chores_.flush_later(link);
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
    const std::optional<Duration> until_resend = EnetHost::plan_resends(*link->peer);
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
    if (until_resend == Duration::zero()) chores_.to_resend.push_back(id);
    return true;
  }

  void end(EnetLink& link) {
    host_.disconnect_now(*link.peer);
    links_.remove(link);
  }

  void give_up(EnetLink& link) {
    host_.disconnect_now(*link.peer);
    report_and_remove(link);
  }

  void report_and_remove(EnetLink& link) {
    if (link.state == State::connecting || link.state == State::open) lost_.push_back(link.id);
    links_.remove(link);
  }

  EnetOptions options_;
  EnetLinks links_;  // Before `host_`: packets that it destroys report to their links.
  EnetChores chores_;
  EnetGate gate_;
  EnetHost host_;
  std::vector<LinkId> watched_;
  std::deque<LinkId> lost_;
  OwnedPacket received_;
  Time now_{};
  bool receiving_ = false;
  bool unread_ = false;  // Datagrams may be waiting.
  bool just_read_ = false;
  Time receive_until_{};
};

}  // namespace

std::unique_ptr<Transport> open_enet(const EnetOptions& options) { return std::make_unique<EnetTransport>(options); }

}  // namespace netcore
