#include "transport/enet_links.hpp"

namespace netcore {
namespace {

using State = EnetLink::State;

// An id is a serial number above the slot's index.
constexpr unsigned index_bits = 12;

std::size_t index_in(LinkId id) { return static_cast<std::uint64_t>(id) & ((1U << index_bits) - 1); }

}  // namespace

EnetLinks::EnetLinks(std::size_t size) : slots_(size) {
  for (std::size_t index = 0; index < size; ++index) {
    slots_[index].index = static_cast<std::uint16_t>(index);
    free_.push_back(slots_[index].index);
  }
}

EnetLink* EnetLinks::at(std::size_t index) {
  return index < slots_.size() && slots_[index].state != State::free ? &slots_[index] : nullptr;
}

EnetLink* EnetLinks::find(LinkId id) { return std::as_const(*this).find(id) == nullptr ? nullptr : at(index_in(id)); }

const EnetLink* EnetLinks::find(LinkId id) const {
  if (index_in(id) >= slots_.size()) return nullptr;
  const EnetLink& link = slots_[index_in(id)];
  return link.state != State::free && link.id == id ? &link : nullptr;
}

EnetLink* EnetLinks::find_caller(Address address, std::uint32_t connect_number) {
  const auto found = callers_.find({address, connect_number});
  return found == callers_.end() ? nullptr : &slots_[found->second];
}

EnetLink* EnetLinks::oldest_half_open() {
  for (; !callers_by_age_.empty(); callers_by_age_.pop_front()) {
    EnetLink* link = find(callers_by_age_.front());
    if (link != nullptr && link->state == State::half_open) return link;
  }
  return nullptr;
}

EnetLink& EnetLinks::add_outgoing(Address address) { return add(address, State::connecting); }

EnetLink& EnetLinks::add_caller(Address address, std::uint32_t connect_number) {
  EnetLink& link = add(address, State::half_open);
  link.connect_number = connect_number;
  callers_[{address, connect_number}] = link.index;
  callers_by_age_.push_back(link.id);
  return link;
}

void EnetLinks::set_state(EnetLink& link, State state) {
  if (link.state == State::half_open) --half_open_;
  if (link.state == State::closing) --closing_;
  link.state = state;
  if (link.state == State::half_open) ++half_open_;
  if (link.state == State::closing) ++closing_;
}

void EnetLinks::remove(EnetLink& link) {
  callers_.erase({link.address, link.connect_number});
  if (--links_by_host_[link.address.host] == 0) links_by_host_.erase(link.address.host);
  set_state(link, State::free);
  free_.push_back(link.index);
}

std::size_t EnetLinks::count_of_host(std::uint32_t host) const {
  const auto found = links_by_host_.find(host);
  return found == links_by_host_.end() ? 0 : found->second;
}

LinkId EnetLinks::next_id(std::size_t index) { return LinkId{++ids_made_ << index_bits | index}; }

EnetLink& EnetLinks::add(Address address, State state) {
  const std::uint16_t index = free_.front();
  free_.pop_front();
  EnetLink& link =
      slots_[index] = {.peer = slots_[index].peer, .index = index, .id = next_id(index), .address = address};
  ++links_by_host_[address.host];
  set_state(link, state);
  return link;
}

}  // namespace netcore
