#include "transport/switchboard.hpp"

#include <algorithm>

namespace netcore {
namespace {

constexpr std::uint32_t client_network = 0x0a800000;  // 10.128.0.0
constexpr std::uint16_t client_port = 50000;

constexpr auto later = [](const Site::Delivery& a, const Site::Delivery& b) {
  return a.due != b.due ? a.due > b.due : a.order > b.order;
};

}  // namespace

Site& Switchboard::site(Address address) {
  if (const auto found = sites_.find(address); found != sites_.end()) return found->second;
  return sites_.emplace(address, Site{address, FaultModel{seeds_.next()}, FaultModel{seeds_.next()}}).first->second;
}

Site& Switchboard::fresh_site() {
  Address address{.port = client_port};
  do {
    address.host = client_network + ++clients_made_;
  } while (sites_.contains(address));
  return site(address);
}

void Switchboard::vacate(Site& site) {
  while (!site.inbox.empty()) recycle(collect(site));
  site.occupied = false;
}

void Switchboard::post(Site& from, Site& to, const PacketHeader& header, ByteView bytes, Time now) {
  const bool is_message = header.kind == PacketHeader::Kind::message;
  if (is_message && tap_ && !tap_({from.address, to.address, header.channel, bytes})) return;
  if (!to.occupied || from.conditions.cut || to.conditions.cut) return;

  const auto direction = from.listening ? &LinkConditions::down : &LinkConditions::up;
  for (const Time midway : from.outward.carry(from.conditions.*direction, now, header.wire_bytes)) {
    for (const Time due : to.inward.carry(to.conditions.*direction, midway, header.wire_bytes)) {
      Packet& packet = blank_packet();
      packet.header = header;
      packet.from = &from;
      packet.bytes.assign(bytes.begin(), bytes.end());
      to.inbox.push_back({due, ++packets_posted_, &packet});
      std::push_heap(to.inbox.begin(), to.inbox.end(), later);
    }
  }
}

Packet& Switchboard::collect(Site& site) {
  std::pop_heap(site.inbox.begin(), site.inbox.end(), later);
  Packet& packet = *site.inbox.back().packet;
  site.inbox.pop_back();
  return packet;
}

Packet& Switchboard::blank_packet() {
  if (spare_.empty()) return *packets_.emplace_back(std::make_unique<Packet>());
  Packet& packet = *spare_.back();
  spare_.pop_back();
  return packet;
}

}  // namespace netcore
