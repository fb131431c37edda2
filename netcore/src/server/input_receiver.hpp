#pragma once

#include <array>
#include <optional>
#include <span>

#include "netcore/server_stats.hpp"
#include "server/arrivals.hpp"
#include "server/seat.hpp"
#include "wire/live.hpp"

namespace netcore::detail {

// Checks one client's inputs and commands and queues them on its seats, and notes how its packets arrive.
class InputReceiver {
 public:
  InputReceiver(const RoomSimulation& simulation, std::span<Seat* const> seats, ServerStats& stats);

  [[nodiscard]] std::span<Seat* const> seats() const { return std::span{seats_}.first(seat_count_); }

  // False for a copy of a packet, or one that is far too late.
  bool receive(const ClientPacket& packet, Time now);
  // Throws DecodeError.
  void receive(msg::Command command);

  // For the packet that arrived last, once.
  std::optional<Echo> take_echo(Time now);
  [[nodiscard]] LinkReport report() const;

 private:
  struct Arrival {
    std::uint32_t sequence = 0;
    Time at;
  };

  void take_inputs(const ClientPacket& packet);

  const RoomSimulation* simulation_;
  std::array<Seat*, max_local_seats> seats_{};
  std::size_t seat_count_;
  std::int64_t longest_lead_;  // in ticks
  ServerStats* stats_;
  std::optional<Arrival> unechoed_;
  Arrivals arrivals_;
  std::uint64_t inputs_refused_ = 0;
};

}  // namespace netcore::detail
