#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "netcore/detail/simulation.hpp"
#include "wire/messages.hpp"

namespace netcore::detail {

// One seat's commands, from `Client::send` until a confirmed world has applied or refused them.
class CommandQueue {
 public:
  struct Done {
    std::uint32_t number = 0;
    bool applied = false;
  };

  // `last_taken` is the server's number for the last command that it has.
  void resume(std::uint32_t last_taken);
  [[nodiscard]] std::size_t size() const { return commands_.size(); }

  // `number` is the game's. Throws std::length_error with 1,024 waiting.
  void add(std::uint32_t number, Tick stamp, Bytes payload);
  [[nodiscard]] bool can_send() const;
  msg::Command take_next_to_send(std::size_t seat);

  // The oldest command, if the ledger shows it done.
  std::optional<Done> take_done(const SeatLedger& ledger);
  // The oldest command, as not applied.
  std::optional<Done> take_abandoned();

  // Adds those that the frame after `world` will hold, if all goes well.
  void predict(const Simulation& world, PlayerId player, FrameData& frame) const;

 private:
  struct Command {
    std::uint32_t number = 0;       // as the game knows it
    std::uint32_t seat_number = 0;  // as the server does
    Tick stamp;
    Bytes payload;
  };

  std::deque<Command> commands_;
  std::uint32_t last_numbered_ = 0;
  std::uint32_t last_sent_ = 0;
  std::optional<std::uint32_t> last_confirmed_;
};

}  // namespace netcore::detail
