#include "transport/packet_filter.hpp"

#include "transport/discovery_wire.hpp"
#include "transport/enet_wire.hpp"

namespace netcore {
namespace {

using State = EnetLink::State;

// A server has thousands of links and is sent little; a client has one, and is sent whole histories.
constexpr ReorderLimit server_reorder_limit{.bytes = std::size_t{64} << 10U, .commands = 256};
constexpr ReorderLimit client_reorder_limit{.bytes = std::size_t{512} << 10U, .commands = 2048};

}  // namespace

PacketFilter::PacketFilter(const EnetOptions& options, LinkTable& links)
    : options_(options), links_(links), connects_(options.connects_per_second, options.exempt_loopback) {}

void PacketFilter::update(Time now) {
  now_ = now;
  while (EnetLink* oldest = links_.oldest_half_open()) {
    if (oldest->deadline > now) break;
    evict(*oldest);
  }
}

PacketFilter::Verdict PacketFilter::check(DatagramSocket& socket, const DatagramSocket::Received& datagram) {
  if (datagram.bytes.size() > max_datagram_size) return reject();
  if (const std::optional<std::size_t> index = addressed_peer(datagram.bytes)) {
    EnetLink* link = links_.at(*index);
    if (link != nullptr && link->socket == &socket && link->path.remote == datagram.path.remote) {
      return check_on_link(*link, datagram.bytes);
    }
    // What is still on its way to a link that has ended is nobody's fault, and is not counted.
    return *index < options_.max_links ? Verdict{} : reject();
  }
  if (!options_.is_server) return reject();
  if (is_discovery_datagram(datagram.bytes)) return {};
  const std::optional<std::uint32_t> number = connect_number(datagram.bytes);
  return number ? check_connect(socket, datagram, *number) : reject();
}

PacketFilter::Verdict PacketFilter::check_on_link(EnetLink& link, ByteView datagram) {
  if (link.peer->state == ENET_PEER_STATE_DISCONNECTED) return {};
  if (options_.is_server && !link.datagrams.allow(now_, options_.datagrams_per_second)) return reject();

  const ValidPrefix valid =
      valid_prefix(datagram, *link.peer, options_.is_server ? server_reorder_limit : client_reorder_limit);
  if (valid.length == 0) return reject();
  if (valid.length < datagram.size()) ++rejected_;
  return {.link = &link,
          .accepted = datagram.first(valid.length),
          .needs_answer = !valid.only_live,
          .repeat_accept = link.state == State::half_open};
}

PacketFilter::Verdict PacketFilter::check_connect(DatagramSocket& socket, const DatagramSocket::Received& datagram,
                                                  std::uint32_t number) {
  const Address& remote = datagram.path.remote;
  if (EnetLink* known = links_.find_incoming(remote, number)) {
    return {.link = known, .repeat_accept = known->state == State::half_open};
  }
  if (!connects_.allow(remote, now_) || !make_room_for(remote)) return reject();
  EnetLink& link = links_.add_incoming(socket, datagram.path, number);
  link.deadline = now_ + options_.half_open_timeout;
  return {.link = &link, .accepted = datagram.bytes, .needs_answer = true};
}

bool PacketFilter::make_room_for(const Address& remote) {
  const bool exempt = options_.exempt_loopback && remote.is_loopback();
  if (!exempt && links_.count_from(origin_of(remote)) >= options_.max_per_address) return false;
  if (!links_.full() && links_.half_open() < options_.max_half_open) return true;
  EnetLink* oldest = links_.oldest_half_open();
  if (oldest == nullptr) return false;
  evict(*oldest);
  return true;
}

void PacketFilter::evict(EnetLink& half_open) {
  enet_peer_reset(half_open.peer);
  links_.remove(half_open);
  ++rejected_;
}

PacketFilter::Verdict PacketFilter::reject() {
  ++rejected_;
  return {};
}

}  // namespace netcore
