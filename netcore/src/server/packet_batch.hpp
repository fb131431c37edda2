#pragma once

#include <array>

#include "server/client_table.hpp"

namespace netcore::detail {

// Holds a few live packets back, so that their clients are loaded into the cache side by side. One after another, the
// server would wait for the client, then for its member, and then for its seats.
class PacketBatch {
 public:
  explicit PacketBatch(const ClientTable& clients) : clients_{&clients} {}

  [[nodiscard]] bool is_full() const { return count_ == packets_.size(); }

  void add(LinkId link, ByteView data) {
    clients_->prefetch(link);
    Packet& packet = packets_.at(count_++);
    packet.link = link;
    packet.data.assign(data.begin(), data.end());
  }

  // Calls `handle(event)` for each, in order.
  template <class Handler>
  void drain(Handler handle) {
    const std::span packets = std::span{packets_}.first(std::exchange(count_, 0));
    for (Packet& packet : packets) {
      const RemoteClient* client = clients_->find(packet.link);
      packet.member = client ? client->member.lock() : nullptr;
      if (packet.member) platform::prefetch(*packet.member);
    }
    for (Packet& packet : packets) {
      if (const auto member = std::exchange(packet.member, nullptr)) member->prefetch_seats();
    }
    for (const Packet& packet : packets) handle({.link = packet.link, .channel = Channel::live, .data = packet.data});
  }

 private:
  struct Packet {
    LinkId link{};
    Bytes data;
    std::shared_ptr<Member> member;
  };

  const ClientTable* clients_;
  std::array<Packet, 8> packets_;
  std::size_t count_ = 0;
};

}  // namespace netcore::detail
