#include "transport/memory_transport.hpp"

#include <utility>

namespace netcore {
namespace {

using EventKind = TransportEvent::Kind;

// ENet's sizes, so that the traffic counted here predicts the real one.
constexpr std::size_t datagram_headers = ip_and_udp_headers + 2;
constexpr std::size_t datagram_capacity = 1396;
constexpr std::size_t command_header = 8;
constexpr std::size_t connect_command = 48;

constexpr std::chrono::seconds half_open_time{5};

PacketHeader::Kind signal_of(MemoryLink::State state) {
  switch (state) {
    case MemoryLink::State::connecting: return PacketHeader::Kind::connect;
    case MemoryLink::State::accepting: return PacketHeader::Kind::accept;
    default: return PacketHeader::Kind::disconnect;
  }
}

}  // namespace

MemoryTransport::MemoryTransport(std::shared_ptr<Switchboard> switchboard, Site& site)
    : switchboard_(std::move(switchboard)), site_(site) {
  site_.occupied = true;
}

MemoryTransport::~MemoryTransport() { switchboard_->vacate(site_); }

LinkId MemoryTransport::connect(Address address) {
  wake_at(Time::min());  // The time may not be known yet.
  return add_link(switchboard_->site(address)).id;
}

void MemoryTransport::close(LinkId id) {
  MemoryLink* link = find(id);
  if (link != nullptr && link->closing()) return;
  if (link == nullptr || link->state != State::open) {
    drop(id);
    return;
  }
  link->state = State::draining;
  link->retry = {.deadline = now_ + closing_time};
  wake_at(Time::min());
  std::erase_if(pending_, [id](const Pending& event) { return event.link == id; });
}

void MemoryTransport::drop(LinkId id) {
  if (MemoryLink* link = find(id); link != nullptr && link->remote_id != LinkId{}) {
    signal(*link, {.kind = Kind::disconnect});
  }
  forget(id);
}

void MemoryTransport::update(Time now) {
  now_ = now;
  knows_time_ = true;
  if (now_ >= next_timer_) run_timers();
}

std::optional<TransportEvent> MemoryTransport::poll() {
  while (pending_.empty()) {
    if (!site_.has_mail(now_)) return std::nullopt;
    Packet& packet = Switchboard::collect(site_);
    const std::optional<TransportEvent> live = receive(packet);
    switchboard_->recycle(packet);
    if (live) return live;
  }
  return next_pending();
}

void MemoryTransport::send(LinkId id, Channel channel, ByteView message) {
  require_fit(message, size_limit(channel) + sealing_allowance);
  MemoryLink* link = find(id);
  if (link == nullptr || link->state != State::open) return;
  Queued queued{.link = id, .channel = channel, .offset = queued_bytes_.size(), .size = message.size()};
  if (channel != Channel::live) {
    queued.sequence = link->stream(channel).next_to_send++;
    link->backlog += message.size();
    ++link->unacknowledged;
  }
  link->datagram_room = 0;
  queued_.push_back(queued);
  queued_bytes_.insert(queued_bytes_.end(), message.begin(), message.end());
}

void MemoryTransport::flush() {
  for (const Queued& queued : queued_) {
    MemoryLink* link = find(queued.link);
    if (link == nullptr) continue;
    const ByteView bytes = ByteView{queued_bytes_}.subspan(queued.offset, queued.size);
    transmit(*link, {.channel = queued.channel, .sequence = queued.sequence, .stamp = now_}, bytes);
    if (queued.channel == Channel::live) continue;
    const Retry retry = Retry::start(now_, link->round_trip.resend_wait());
    link->stream(queued.channel).sent[queued.sequence] = {Bytes(bytes.begin(), bytes.end()), retry};
    wake_at(retry.due);
  }
  queued_.clear();
  queued_bytes_.clear();
  if (knows_time_ && now_ >= next_timer_) run_timers();
}

std::size_t MemoryTransport::backlog(LinkId id) const {
  const auto found = links_.find(id);
  return found == links_.end() ? 0 : found->second.backlog;
}

bool MemoryTransport::closing() const {
  return std::any_of(links_.begin(), links_.end(), [](const auto& entry) { return entry.second.closing(); });
}

Address MemoryTransport::remote_address(LinkId id) const {
  const auto found = links_.find(id);
  return found == links_.end() ? Address{} : found->second.remote->address;
}

MemoryLink* MemoryTransport::find(LinkId id) {
  const auto found = links_.find(id);
  return found == links_.end() ? nullptr : &found->second;
}

MemoryLink& MemoryTransport::add_link(Site& remote) {
  const LinkId id = switchboard_->fresh_link();
  return links_[id] = {.id = id, .remote = &remote};
}

void MemoryTransport::forget(LinkId id) {
  links_.erase(id);
  std::erase_if(pending_, [id](const Pending& event) { return event.link == id; });
}

void MemoryTransport::end(const MemoryLink& link) {
  const LinkId id = link.id;
  if (link.state == State::connecting || link.state == State::open) pending_.push_back({EventKind::closed, id});
  links_.erase(id);
}

void MemoryTransport::transmit(MemoryLink& link, PacketHeader header, ByteView bytes) {
  const bool is_opening = header.kind == Kind::connect || header.kind == Kind::accept;
  std::size_t size = bytes.size() + (is_opening ? connect_command : command_header);
  header.starts_datagram = size > link.datagram_room;
  if (header.starts_datagram) {
    link.datagram_room = datagram_capacity - std::min(size, datagram_capacity);
    size += datagram_headers * (1 + size / datagram_capacity);
    ++traffic_.datagrams_sent;
  } else {
    link.datagram_room -= size;
  }
  traffic_.bytes_sent += size;
  header.wire_bytes = static_cast<std::uint32_t>(size);
  header.from_link = link.id;
  header.to_link = link.remote_id;
  switchboard_->post(site_, *link.remote, header, bytes, now_);
}

void MemoryTransport::signal(MemoryLink& link, PacketHeader header) {
  link.datagram_room = 0;
  transmit(link, header);
  link.datagram_room = 0;
}

void MemoryTransport::run_timers() {
  next_timer_ = Time::max();
  for (auto entry = links_.begin(); entry != links_.end();) {
    MemoryLink& link = (entry++)->second;
    const bool alive =
        repeat_signal(link) && repeat_messages(link, Channel::control) && repeat_messages(link, Channel::history);
    if (!alive) end(link);
  }
}

// Enters a state that lasts until the other end answers its signal.
void MemoryTransport::begin(MemoryLink& link, State state) {
  const Duration limit = state == State::connecting ? Duration{patience} : half_open_time;
  const Time deadline = std::min(link.retry.deadline, now_ + limit);
  link.state = state;
  link.retry = Retry::start(now_, link.round_trip.resend_wait(), deadline - now_);
  signal(link, {.kind = signal_of(state), .stamp = now_});
  wake_at(link.retry.due);
}

bool MemoryTransport::repeat_signal(MemoryLink& link) {
  if (link.state == State::open) return true;
  if (link.state == State::fresh) begin(link, State::connecting);
  if (now_ >= link.retry.deadline) return false;

  if (link.state == State::draining && link.unacknowledged == 0) begin(link, State::disconnecting);
  if (now_ >= link.retry.due) {
    link.retry.back_off(now_);
    signal(link, {.kind = signal_of(link.state), .stamp = now_});
  }
  wake_at(std::min(link.retry.due, link.retry.deadline));
  return true;
}

bool MemoryTransport::repeat_messages(MemoryLink& link, Channel channel) {
  for (auto& [sequence, message] : link.stream(channel).sent) {
    if (now_ >= message.retry.deadline) return false;
    if (now_ >= message.retry.due) {
      message.retry.back_off(now_);
      link.datagram_room = 0;
      transmit(link, {.channel = channel, .sequence = sequence, .stamp = now_}, message.bytes);
    }
    wake_at(message.retry.due);
  }
  return true;
}

std::optional<TransportEvent> MemoryTransport::next_pending() {
  Pending event = std::move(pending_.front());
  pending_.pop_front();
  delivered_ = std::move(event.bytes);
  return TransportEvent{.kind = event.kind, .link = event.link, .channel = event.channel, .data = delivered_};
}

// Live messages, nearly all of the traffic, come straight back. All other events wait in `pending_`.
std::optional<TransportEvent> MemoryTransport::receive(Packet& packet) {
  if (site_.conditions.cut || packet.from->conditions.cut) return std::nullopt;
  const PacketHeader& header = packet.header;
  traffic_.bytes_received += header.wire_bytes;
  traffic_.datagrams_received += header.starts_datagram ? 1 : 0;

  MemoryLink* link = find(header.to_link);
  if (link == nullptr) {
    if (header.kind == Kind::connect) on_connect(packet);
    return std::nullopt;
  }
  switch (header.kind) {
    case Kind::accept:
      if (link->state == State::connecting) {
        link->remote_id = header.from_link;
        link->round_trip.add(now_ - (link->retry.due - link->retry.wait));
        establish(*link);
      }
      if (link->remote_id == header.from_link) signal(*link, {.kind = Kind::confirm, .stamp = header.stamp});
      break;
    case Kind::confirm:
      if (link->state != State::accepting) break;
      link->round_trip.add(now_ - header.stamp);
      establish(*link);
      break;
    case Kind::message:
      if (header.channel != Channel::live) {
        on_reliable(*link, packet);
      } else if (link->state == State::open) {
        delivered_.swap(packet.bytes);
        return TransportEvent{.link = link->id, .data = delivered_};
      }
      break;
    case Kind::acknowledge: on_acknowledge(*link, header); break;
    case Kind::disconnect:
      if (link->state == State::connecting) break;
      signal(*link, {.kind = Kind::farewell});
      end(*link);
      break;
    case Kind::farewell: end(*link); break;
    case Kind::connect: break;
  }
  return std::nullopt;
}

void MemoryTransport::on_connect(const Packet& packet) {
  const LinkId caller = packet.header.from_link;
  const auto is_caller = [caller](const auto& entry) { return entry.second.remote_id == caller; };
  if (!site_.listening || std::any_of(links_.begin(), links_.end(), is_caller)) return;
  MemoryLink& link = add_link(*packet.from);
  link.remote_id = caller;
  begin(link, State::accepting);
}

void MemoryTransport::establish(MemoryLink& link) {
  link.state = State::open;
  pending_.push_back({EventKind::connected, link.id});
}

void MemoryTransport::on_reliable(MemoryLink& link, const Packet& packet) {
  if (link.state == State::accepting) establish(link);
  const PacketHeader& header = packet.header;
  signal(link,
         {.kind = Kind::acknowledge, .channel = header.channel, .sequence = header.sequence, .stamp = header.stamp});

  ReliableStream& stream = link.stream(header.channel);
  if (link.state != State::open || header.sequence < stream.next_to_deliver) return;
  stream.early.try_emplace(header.sequence, packet.bytes);
  while (auto next = stream.early.extract(stream.next_to_deliver)) {
    pending_.push_back({EventKind::received, link.id, header.channel, std::move(next.mapped())});
    ++stream.next_to_deliver;
  }
}

void MemoryTransport::on_acknowledge(MemoryLink& link, const PacketHeader& header) {
  const auto message = link.stream(header.channel).sent.extract(header.sequence);
  if (!message) return;
  link.round_trip.add(now_ - header.stamp);
  link.backlog -= message.mapped().bytes.size();
  --link.unacknowledged;
  if (link.state == State::draining) wake_at(now_);
}

}  // namespace netcore
