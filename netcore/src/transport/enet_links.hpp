// The ENet transport's table of links: one slot for each of ENet's peers.
#pragma once

#include <enet/enet.h>

#include <cstdint>
#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "transport/rate_limit.hpp"

namespace netcore {

struct EnetLink {
  enum class State : std::uint8_t { free, connecting, half_open, open, closing };

  ENetPeer* peer = nullptr;
  std::uint16_t index = 0;  ///< Of the slot, and of its peer.
  State state = State::free;
  bool unflushed = false;
  bool watched = false;
  LinkId id{};
  Address address;
  std::uint32_t connect_number = 0;
  std::uint32_t last_acknowledged = 0;  ///< In ENet's time, and only compared with itself.
  std::size_t backlog = 0;
  Time deadline = Time::max();
  RateLimit datagrams;
};

class EnetLinks {
 public:
  explicit EnetLinks(std::size_t size);
  void attach(std::size_t index, ENetPeer& peer) { slots_[index].peer = &peer; }

  /// None if the index or the id names no link.
  EnetLink* at(std::size_t index);
  EnetLink* find(LinkId id);
  [[nodiscard]] const EnetLink* find(LinkId id) const;
  EnetLink* find_caller(Address address, std::uint32_t connect_number);
  EnetLink* oldest_half_open();

  /// Each of these two needs a free slot.
  EnetLink& add_outgoing(Address address);
  EnetLink& add_caller(Address address, std::uint32_t connect_number);
  /// An id that names no link and never will.
  LinkId void_id() { return next_id(0); }
  void set_state(EnetLink& link, EnetLink::State state);
  void remove(EnetLink& link);

  [[nodiscard]] bool full() const { return free_.empty(); }
  [[nodiscard]] std::size_t half_open() const { return half_open_; }
  [[nodiscard]] std::size_t closing() const { return closing_; }
  [[nodiscard]] std::size_t count_of_host(std::uint32_t host) const;

 private:
  LinkId next_id(std::size_t index);
  EnetLink& add(Address address, EnetLink::State state);

  std::vector<EnetLink> slots_;
  std::deque<std::uint16_t> free_;  ///< Used in turn, so that a late datagram seldom finds a new link in its slot.
  std::deque<LinkId> callers_by_age_;
  std::map<std::pair<Address, std::uint32_t>, std::uint16_t> callers_;
  std::map<std::uint32_t, std::size_t> links_by_host_;
  std::size_t half_open_ = 0;
  std::size_t closing_ = 0;
  std::uint64_t ids_made_ = 0;
};

}  // namespace netcore
