#pragma once

#include <optional>
#include <span>
#include <vector>

#include "netcore/server_stats.hpp"
#include "server/arrivals.hpp"
#include "server/seat.hpp"
#include "wire/live.hpp"

namespace netcore::detail {

// Checks one client's inputs and commands and queues them on its seats, and notes how its packets arrive.
class InputReceiver {
 public:
  InputReceiver(const RoomSimulation& simulation, std::vector<Seat*> seats, ServerStats& stats)
      : simulation_{&simulation}, seats_{std::move(seats)}, stats_{&stats} {}

  [[nodiscard]] std::span<Seat* const> seats() const { return seats_; }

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
  [[nodiscard]] std::int64_t longest_lead() const { return max_input_lead / simulation_->info().tick_period(); }

  const RoomSimulation* simulation_;
  std::vector<Seat*> seats_;
  ServerStats* stats_;
  std::optional<Arrival> unechoed_;
  Arrivals arrivals_;
  std::uint64_t inputs_refused_ = 0;
};

}  // namespace netcore::detail
