// A transport that behaves as the ENet one does, on a switchboard instead of a socket.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "transport/memory_link.hpp"

namespace netcore {

class MemoryTransport final : public Transport {
 public:
  MemoryTransport(std::shared_ptr<Switchboard> switchboard, Site& site);
  ~MemoryTransport() override;

  LinkId connect(Address address) override;
  void close(LinkId id) override;
  void drop(LinkId id) override;
  void wait(Duration /*limit*/) override {}
  void update(Time now) override;
  std::optional<TransportEvent> poll() override;
  void send(LinkId id, Channel channel, ByteView message) override;
  void flush() override;

  [[nodiscard]] std::size_t backlog(LinkId id) const override;
  [[nodiscard]] bool closing() const override;
  [[nodiscard]] Address remote_address(LinkId id) const override;
  [[nodiscard]] Address local_address() const override { return site_.address; }
  [[nodiscard]] Traffic traffic() const override { return traffic_; }

 private:
  using Kind = PacketHeader::Kind;
  using State = MemoryLink::State;

  struct Queued {
    LinkId link{};
    Channel channel = Channel::live;
    std::uint32_t sequence = 0;
    std::size_t offset = 0;  ///< In `queued_bytes_`.
    std::size_t size = 0;
  };

  struct Pending {
    TransportEvent::Kind kind{};
    LinkId link{};
    Channel channel = Channel::live;
    Bytes bytes;
  };

  MemoryLink* find(LinkId id);
  MemoryLink& add_link(Site& remote);
  void forget(LinkId id);
  void end(const MemoryLink& link);

  void transmit(MemoryLink& link, PacketHeader header, ByteView bytes = {});
  void signal(MemoryLink& link, PacketHeader header);
  void wake_at(Time time) { next_timer_ = std::min(next_timer_, time); }
  void run_timers();
  void begin(MemoryLink& link, State state);
  bool repeat_signal(MemoryLink& link);
  bool repeat_messages(MemoryLink& link, Channel channel);

  std::optional<TransportEvent> next_pending();
  std::optional<TransportEvent> receive(Packet& packet);
  void on_connect(const Packet& packet);
  void establish(MemoryLink& link);
  void on_reliable(MemoryLink& link, const Packet& packet);
  void on_acknowledge(MemoryLink& link, const PacketHeader& header);

  std::shared_ptr<Switchboard> switchboard_;
  Site& site_;
  std::map<LinkId, MemoryLink> links_;
  std::vector<Queued> queued_;
  Bytes queued_bytes_;
  std::deque<Pending> pending_;
  Bytes delivered_;
  Time now_{};
  bool knows_time_ = false;
  Time next_timer_ = Time::max();
  Traffic traffic_;
};

}  // namespace netcore
