#include "transport/link_table.hpp"

#include <algorithm>
#include <numeric>

#include "platform/prefetch.hpp"

namespace netcore {
namespace {

using State = EnetLink::State;

}  // namespace

LinkTable::LinkTable(std::size_t size) : slots_(size), free_(size) { std::iota(free_.begin(), free_.end(), 0); }

void LinkTable::attach(std::span<ENetPeer> peers) {
  peers_ = peers;
  for (std::size_t index = 0; index < slots_.size(); ++index) slots_[index].peer = &peers[index];
}

void LinkTable::prefetch(std::size_t index) const {
  if (index >= slots_.size()) return;
  platform::prefetch(slots_[index]);
  platform::prefetch(peers_[index]);
}

EnetLink* LinkTable::at(std::size_t index) {
  return index < slots_.size() && slots_[index].state != State::free ? &slots_[index] : nullptr;
}

EnetLink* LinkTable::find(LinkId id) { return std::as_const(*this).find(id) == nullptr ? nullptr : at(index_in(id)); }

const EnetLink* LinkTable::find(LinkId id) const {
  if (index_in(id) >= slots_.size()) return nullptr;
  const EnetLink& link = slots_[index_in(id)];
  return link.state != State::free && link.id == id ? &link : nullptr;
}

EnetLink* LinkTable::find_incoming(const Address& remote, std::uint32_t connect_number) {
  const auto found = incoming_.find({remote, connect_number});
  return found == incoming_.end() ? nullptr : find(found->second);
}

const EnetLink* LinkTable::find_connected_to(const Address& remote) const {
  const auto found = std::find_if(slots_.rbegin(), slots_.rend(), [&remote](const EnetLink& link) {
    return (link.state == State::open || link.state == State::closing) && link.path.remote == remote;
  });
  return found == slots_.rend() ? nullptr : &*found;
}

EnetLink* LinkTable::oldest_half_open() {
  for (; !incoming_by_age_.empty(); incoming_by_age_.pop_front()) {
    EnetLink* link = find(incoming_by_age_.front());
    if (link != nullptr && link->state == State::half_open) return link;
  }
  return nullptr;
}

EnetLink& LinkTable::add_outgoing(DatagramSocket& socket, const Address& remote) {
  return add(socket, {remote}, State::connecting);
}

EnetLink& LinkTable::add_incoming(DatagramSocket& socket, const Path& path, std::uint32_t connect_number) {
  EnetLink& link = add(socket, path, State::half_open);
  link.connect_number = connect_number;
  incoming_[{path.remote, connect_number}] = link.id;
  incoming_by_age_.push_back(link.id);
  return link;
}

void LinkTable::set_state(EnetLink& link, State state) {
  if (link.state == State::half_open) --half_open_;
  if (link.state == State::closing) --closing_;
  link.state = state;
  if (link.state == State::half_open) ++half_open_;
  if (link.state == State::closing) ++closing_;
}

void LinkTable::remove(EnetLink& link) {
  incoming_.erase({link.path.remote, link.connect_number});
  const Origin origin = origin_of(link.path.remote);
  if (--count_by_origin_[origin] == 0) count_by_origin_.erase(origin);
  set_state(link, State::free);
  free_.push_back(index_in(link.id));
}

std::size_t LinkTable::count_from(Origin origin) const {
  const auto found = count_by_origin_.find(origin);
  return found == count_by_origin_.end() ? 0 : found->second;
}

LinkId LinkTable::next_id(std::size_t index) { return LinkId{++ids_made_ << index_bits | index}; }

EnetLink& LinkTable::add(DatagramSocket& socket, const Path& path, State state) {
  const std::size_t index = free_.front();
  free_.pop_front();
  EnetLink& link = slots_[index];
  link = {.peer = link.peer, .id = next_id(index), .socket = &socket, .path = path};
  ++count_by_origin_[origin_of(path.remote)];
  set_state(link, state);
  return link;
}

}  // namespace netcore
