// The wires of a memory network: packets in flight between addresses.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "netcore/memory_network.hpp"
#include "transport/fault_model.hpp"

namespace netcore {

struct Site;

struct PacketHeader {
  enum class Kind : std::uint8_t { connect, accept, confirm, message, acknowledge, disconnect, farewell };

  Kind kind = Kind::message;
  Channel channel = Channel::live;
  bool starts_datagram = true;  ///< False if it rides with the packet before it.
  std::uint32_t wire_bytes = 0;
  std::uint32_t sequence = 0;
  LinkId from_link{};
  LinkId to_link{};
  Time stamp{};  ///< When it was sent or, in an answer, when the question was.
};

struct Packet {
  PacketHeader header;
  Site* from = nullptr;
  Bytes bytes;
};

/// An address. It outlives its transport, so that packets and links can point at it.
struct Site {
  struct Delivery {
    Time due;
    std::uint64_t order = 0;
    Packet* packet = nullptr;
  };

  Address address;
  FaultModel outward;
  FaultModel inward;
  LinkConditions conditions;
  bool occupied = false;
  bool listening = false;
  std::vector<Delivery> inbox;  ///< A heap, the earliest first.

  [[nodiscard]] bool has_mail(Time now) const { return !inbox.empty() && inbox.front().due <= now; }
};

class Switchboard {
 public:
  explicit Switchboard(std::uint64_t seed) : seeds_(seed) {}

  Site& site(Address address);
  Site& fresh_site();
  void vacate(Site& site);
  LinkId fresh_link() { return LinkId{++links_made_}; }
  void set_tap(std::function<bool(const Datagram&)> tap) { tap_ = std::move(tap); }

  void post(Site& from, Site& to, const PacketHeader& header, ByteView bytes, Time now);
  /// Takes the earliest packet of an inbox that is not empty. Give it back with `recycle`.
  static Packet& collect(Site& site);
  void recycle(Packet& packet) { spare_.push_back(&packet); }

 private:
  Packet& blank_packet();

  FaultDice seeds_;
  std::map<Address, Site> sites_;
  std::function<bool(const Datagram&)> tap_;
  std::vector<std::unique_ptr<Packet>> packets_;
  std::vector<Packet*> spare_;
  std::uint64_t links_made_ = 0;
  std::uint64_t packets_posted_ = 0;
  std::uint32_t clients_made_ = 0;
};

}  // namespace netcore
