#pragma once

#include <array>
#include <optional>
#include <vector>

#include "client/command_queue.hpp"
#include "client/input_buffer.hpp"
#include "client/notices.hpp"
#include "transport/rate_limit.hpp"

namespace netcore::detail {

// This client's seats, with what it has done on them that the server has not confirmed yet.
class LocalSeats {
 public:
  LocalSeats(const Rules& rules, Notices& notices) : notices_{&notices}, inputs_{rules} {}

  void take(const msg::Welcome& welcome);
  // Commands that still wait are reported as not applied.
  void give_up();

  [[nodiscard]] std::span<const PlayerId> players() const { return players_; }
  [[nodiscard]] const std::vector<std::string>& tokens() const { return tokens_; }
  [[nodiscard]] bool is_mine(std::optional<PlayerId> player) const;
  [[nodiscard]] std::size_t buffered() const;
  [[nodiscard]] InputBuffer& inputs() { return inputs_; }
  [[nodiscard]] const InputBuffer& inputs() const { return inputs_; }

  std::uint32_t add_command(Bytes payload, std::size_t seat);
  // None while the server's limits allow no more.
  std::optional<msg::Command> take_command_to_send(Time now);
  // Reports the commands that this world has applied or refused.
  void settle_commands(const Simulation& confirmed);

  // What these seats will add to the frame after `world`, if all goes well.
  void predict_frame(const Simulation& world, FrameData& frame) const;

 private:
  void report(std::size_t seat, CommandQueue::Done done);

  Notices* notices_;
  std::vector<PlayerId> players_;
  std::vector<std::string> tokens_;
  InputBuffer inputs_;
  std::array<CommandQueue, max_local_seats> commands_;

  std::uint32_t commands_added_ = 0;
  std::uint32_t command_size_ = 0;
  std::uint32_t commands_per_second_ = 0;
  RateLimit command_rate_;
};

}  // namespace netcore::detail
