#pragma once

#include <array>
#include <deque>
#include <optional>
#include <vector>

#include "client/context.hpp"
#include "transport/rate_limit.hpp"
#include "wire/live.hpp"
#include "world/presses.hpp"

namespace netcore::detail {

class Session;

// This client's seats, and what it has done on them that the server has not confirmed yet.
class LocalSeats {
 public:
  explicit LocalSeats(ClientContext& context);

  void take(const msg::Welcome& welcome);
  // Commands that still wait are reported as not applied.
  void give_up();

  [[nodiscard]] std::span<const PlayerId> players() const { return players_; }
  [[nodiscard]] const std::vector<std::string>& tokens() const { return tokens_; }
  [[nodiscard]] bool is_mine(std::optional<PlayerId> player) const;
  [[nodiscard]] std::size_t buffered() const;

  void set_input(Packed input, std::size_t seat);
  void queue_input(Packed input, std::size_t seat);
  // Announces that the seat's inputs will be queued, before the first is.
  void expect_queued(std::size_t seat) { seats_.at(seat).takes_queued = true; }
  [[nodiscard]] std::size_t queued(std::size_t seat) const { return seats_.at(seat).queue.size(); }
  // Once a seat has been given a queued input, ticks are stamped only as fast as its queue is filled.
  [[nodiscard]] std::int64_t most_stampable() const;
  void stamp(Tick tick);
  [[nodiscard]] std::optional<Tick> newest_stamp() const;
  // Whether what the player holds differs from what was stamped last.
  [[nodiscard]] bool has_fresh_input() const;
  void acknowledge(Tick tick) { acknowledged_ = std::max(acknowledged_, tick); }
  // The inputs that the server may lack and can still use, `most_ticks` of the newest at most.
  void write_inputs(Tick server_tick, std::size_t most_ticks, ClientPacket& packet) const;
  void forget_through(Tick tick);

  std::uint32_t add_command(Bytes payload, std::size_t seat);
  void send_commands(Session& session);
  // Reports the commands that this world has applied or refused.
  void settle_commands(const Simulation& confirmed);

  // What these seats will add to the frame after `world`, if all goes well.
  void predict_frame(const Simulation& world, FrameData& frame) const;

 private:
  struct Command {
    std::uint32_t number = 0;       // as the game knows it
    std::uint32_t seat_number = 0;  // as the server does
    Tick stamp;
    Bytes payload;
  };

  struct Seat {
    Packed input;
    std::deque<Packed> queue;
    bool takes_queued = false;
    PressCounts offsets;  // from the game's counters to the seat's

    std::deque<Command> commands;
    std::uint32_t last_numbered = 0;
    std::uint32_t last_sent = 0;
    std::optional<std::uint32_t> last_confirmed;
  };

  struct Stamped {
    Tick tick;
    std::array<Packed, max_local_seats> inputs;
  };

  void take_seat(Seat& seat, const msg::SeatGrant& grant);
  [[nodiscard]] Packed outgoing(const Seat& seat) const;

  ClientContext* context_;
  std::array<Seat, max_local_seats> seats_;
  std::vector<PlayerId> players_;
  std::vector<std::string> tokens_;
  std::deque<Stamped> stamped_;
  Tick acknowledged_;

  std::uint32_t commands_added_ = 0;
  std::uint32_t command_size_ = 0;
  std::uint32_t commands_per_second_ = 0;
  RateLimit command_rate_;
};

}  // namespace netcore::detail
