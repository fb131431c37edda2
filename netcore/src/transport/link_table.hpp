// The ENet transport's table of links: one slot for each of ENet's peers.
#pragma once

#include <enet/enet.h>

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "netcore/socket.hpp"
#include "transport/rate_limit.hpp"

namespace netcore {

struct EnetLink {
  enum class State : std::uint8_t { free, connecting, half_open, open, closing };

  ENetPeer* peer = nullptr;
  LinkId id{};
  State state = State::free;
  bool unflushed = false;
  bool watched = false;  ///< It waits for an answer, so its timers run.
  std::uint32_t connect_number = 0;
  RateLimit datagrams;
  DatagramSocket* socket = nullptr;
  Path path;
  std::uint32_t last_acknowledged = 0;  ///< In ENet's time, and only compared with itself.
  std::size_t backlog = 0;
  Time deadline = Time::max();
};

class LinkTable {
 public:
  explicit LinkTable(std::size_t size);
  /// Gives each slot its peer.
  void attach(std::span<ENetPeer> peers);

  /// An id is a serial number above the index of its slot.
  static std::size_t index_in(LinkId id) { return static_cast<std::uint64_t>(id) & ((1U << index_bits) - 1); }
  /// A slot and its peer, if there is one at `index`.
  void prefetch(std::size_t index) const;

  /// None if there is no such link.
  EnetLink* at(std::size_t index);
  EnetLink* find(LinkId id);
  [[nodiscard]] const EnetLink* find(LinkId id) const;
  EnetLink* find_incoming(const Address& remote, std::uint32_t connect_number);
  [[nodiscard]] const EnetLink* find_connected_to(const Address& remote) const;
  EnetLink* oldest_half_open();

  /// Each of these two needs a free slot.
  EnetLink& add_outgoing(DatagramSocket& socket, const Address& remote);
  EnetLink& add_incoming(DatagramSocket& socket, const Path& path, std::uint32_t connect_number);
  /// An id that names no link and never will.
  LinkId void_id() { return next_id(0); }
  void set_state(EnetLink& link, EnetLink::State state);
  void remove(EnetLink& link);

  [[nodiscard]] bool full() const { return free_.empty(); }
  [[nodiscard]] std::size_t half_open() const { return half_open_; }
  [[nodiscard]] std::size_t closing() const { return closing_; }
  [[nodiscard]] std::size_t count_from(Origin origin) const;

 private:
  static constexpr unsigned index_bits = 12;

  LinkId next_id(std::size_t index);
  EnetLink& add(DatagramSocket& socket, const Path& path, EnetLink::State state);

  std::vector<EnetLink> slots_;
  std::span<ENetPeer> peers_;
  std::deque<std::size_t> free_;  ///< Used in turn, so that a late datagram seldom finds a new link in its slot.
  std::deque<LinkId> incoming_by_age_;
  std::map<std::pair<Address, std::uint32_t>, LinkId> incoming_;
  std::map<Origin, std::size_t> count_by_origin_;
  std::size_t half_open_ = 0;
  std::size_t closing_ = 0;
  std::uint64_t ids_made_ = 0;
};

}  // namespace netcore
