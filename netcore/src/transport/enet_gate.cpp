#include "transport/enet_gate.hpp"

#include <algorithm>

#include "transport/enet_screen.hpp"
#include "transport/raw_bytes.hpp"

namespace netcore {
namespace {

using State = EnetLink::State;

// A server has thousands of links and is sent little; a client has one, and is sent whole histories.
constexpr WaitingRoom room_at_server{.bytes = std::size_t{64} << 10U, .commands = 256};
constexpr WaitingRoom room_at_client{.bytes = std::size_t{512} << 10U, .commands = 2048};

bool is_query(ByteView datagram) {
  const ByteView prefix = view_of(query_prefix);
  return datagram.size() >= prefix.size() && std::equal(prefix.begin(), prefix.end(), datagram.begin());
}

}  // namespace

EnetGate::EnetGate(const EnetOptions& options, EnetLinks& links, EnetChores& chores)
    : options_(options),
      links_(links),
      chores_(chores),
      connects_(options.connects_per_second, options.exempt_loopback),
      queries_(options.connects_per_second, options.exempt_loopback) {}

void EnetGate::update(Time now) {
  now_ = now;
  while (EnetLink* oldest = links_.oldest_half_open()) {
    if (oldest->deadline > now) break;
    evict(*oldest);
  }
}

EnetGate::Pass EnetGate::admit(Address from, ByteView datagram) {
  if (const std::optional<std::size_t> index = addressed_peer(datagram)) {
    EnetLink* link = links_.at(*index);
    // What is still on its way to a link that has ended is nobody's fault, and is not counted.
    if (link == nullptr || link->address != from) return *index < options_.max_links ? Pass{} : reject();
    return admit_to_link(*link, datagram);
  }
  if (!options_.listen) return reject();
  if (is_query(datagram)) return take_query(from, datagram);
  const std::optional<std::uint32_t> number = connect_number(datagram);
  return number ? admit_connect(from, *number, datagram) : reject();
}

EnetGate::Pass EnetGate::admit_to_link(EnetLink& link, ByteView datagram) {
  ENetPeer& peer = *link.peer;
  if (peer.state == ENET_PEER_STATE_DISCONNECTED) return {};
  if (options_.listen && !link.datagrams.allow(now_, options_.datagrams_per_second)) return reject();

  const Screening screening = screen(datagram, peer, options_.listen ? room_at_server : room_at_client);
  if (screening.length == 0) return reject();
  if (screening.length < datagram.size()) ++rejected_;
  if (!screening.only_live) chores_.flush_later(link);
  if (link.state == State::half_open) chores_.to_resend.push_back(link.id);
  return {&peer, screening.length};
}

// The sender's address may be forged, so the answer to a connect is only repeated when the caller speaks again.
EnetGate::Pass EnetGate::admit_connect(Address from, std::uint32_t number, ByteView datagram) {
  if (const EnetLink* known = links_.find_caller(from, number)) {
    if (known->state == State::half_open) chores_.to_resend.push_back(known->id);
    return {};
  }
  if (!connects_.allow(from, now_) || !make_room_for(from)) return reject();
  EnetLink& link = links_.add_caller(from, number);
  link.deadline = now_ + options_.half_open_timeout;
  chores_.flush_later(link);
  return {link.peer, datagram.size()};
}

EnetGate::Pass EnetGate::take_query(Address from, ByteView datagram) {
  if (!options_.answer_query) return {};
  if (!queries_.allow(from, now_)) return reject();
  chores_.queries.push_back({from, Bytes(datagram.begin(), datagram.end())});
  return {};
}

bool EnetGate::make_room_for(Address caller) {
  const bool exempt = options_.exempt_loopback && caller.is_loopback();
  if (!exempt && links_.count_of_host(caller.host) >= options_.max_per_address) return false;
  if (!links_.full() && links_.half_open() < options_.max_half_open) return true;
  EnetLink* oldest = links_.oldest_half_open();
  if (oldest == nullptr) return false;
  evict(*oldest);
  return true;
}

void EnetGate::evict(EnetLink& half_open) {
  enet_peer_reset(half_open.peer);
  links_.remove(half_open);
  ++rejected_;
}

EnetGate::Pass EnetGate::reject() {
  ++rejected_;
  return {};
}

}  // namespace netcore
