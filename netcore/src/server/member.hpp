#pragma once

#include <vector>

#include "server/feed_sender.hpp"
#include "server/input_receiver.hpp"
#include "server/message_sender.hpp"

namespace netcore::detail {

// One connection in one room, as players or as a spectator: inputs come in, and feeds go out.
class Member {
 public:
  Member(Connection& connection, Visit visit, RoomSimulation& simulation, const std::vector<Seat*>& seats,
         Outbox& outbox, FeedSender::Scratch& scratch, ServerStats& stats);

  [[nodiscard]] Connection& connection() const { return *connection_; }
  [[nodiscard]] Visit visit() const { return visit_; }
  [[nodiscard]] std::span<Seat* const> seats() const { return inputs_.seats(); }
  [[nodiscard]] FeedSender& feeds() { return feeds_; }
  [[nodiscard]] MessageSender& messages() { return messages_; }

  void prefetch_seats() const;
  // False for a packet from an earlier visit. Throws DecodeError.
  bool read_packet(ByteView bytes, ClientPacket& packet) const;
  void receive(const ClientPacket& packet, Time now);
  // Throws DecodeError.
  void receive(msg::Command command) { inputs_.receive(std::move(command)); }

  void send_tick(Time now);
  void send_again() { feeds_.send_again({.visit = visit_, .tick = simulation_->tick(), .stride = 0}); }
  std::optional<BulkMessage> next_bulk();

  bool can_move = false;  // it has a link to the server that the room is about to move to

 private:
  Connection* connection_;
  Visit visit_;
  const RoomSimulation* simulation_;
  InputReceiver inputs_;
  FeedSender feeds_;
  MessageSender messages_;
  bool report_is_due_ = false;
};

}  // namespace netcore::detail
