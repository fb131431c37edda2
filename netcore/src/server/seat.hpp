#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "platform/prefetch.hpp"
#include "server/room_simulation.hpp"
#include "wire/view_time.hpp"

namespace netcore::detail {

// A player's place in a room, which outlasts their connection, and what they have sent for frames to come.
class Seat {
 public:
  // A player who joins in the next frame.
  Seat(PlayerId player, std::string name, Bytes profile, std::uint32_t salt);
  // A player whom the world already has.
  Seat(const Player& player, Packed held, const SeatLedger& ledger);

  [[nodiscard]] PlayerId player() const { return player_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint32_t salt() const { return salt_; }
  // The link of the client that sits in it.
  [[nodiscard]] std::optional<LinkId> holder() const { return holder_; }
  [[nodiscard]] bool is_joining() const { return joining_with_.has_value(); }
  [[nodiscard]] bool is_leaving() const { return leaving_; }
  [[nodiscard]] bool has_expired(Time now, Duration expiry) const {
    return !holder_ && !expected_ && now - dropped_at_ >= expiry;
  }
  [[nodiscard]] std::size_t buffered() const { return inputs_.size() + commands_.size(); }

  // In a room that waits for inputs, `awaited_from` is the first tick that waits for this seat's.
  msg::SeatGrant take(LinkId holder, std::optional<Tick> awaited_from);
  void vacate(Time now);
  void start_waiting(Time now) { dropped_at_ = now; }
  // Its player is on the way from another server, and counts as connected meanwhile.
  void expect(Time now);
  void stop_expecting() { expected_ = false; }
  [[nodiscard]] bool is_expected() const { return expected_; }
  void leave() { leaving_ = true; }

  // False for a stamp that is no newer than one it has seen.
  [[nodiscard]] bool is_new(Tick stamp) const { return stamp > newest_stamp_; }
  // Whether this is the last input that entered a frame, which needs no second check.
  [[nodiscard]] bool holds(const Packed& input) const { return held_.bits > 0 && input == held_; }
  // An input that the game refuses is given as none: it counts as on time, and changes nothing.
  void add_input(Tick stamp, std::optional<Packed> input, std::optional<ViewTime> view);
  // The furthest behind its tick that a view may claim to be.
  void limit_lag(std::int64_t longest) { longest_lag_ = longest; }
  // False if the number skips one, or runs too far ahead.
  bool add_command(std::uint32_t number, Tick stamp, Bytes payload);

  [[nodiscard]] bool holds_up(Tick tick) const { return awaited_from_ && tick >= *awaited_from_ && is_new(tick); }
  // Until the player is on time again, the room does not wait for them.
  void give_up_waiting() { awaited_from_.reset(); }

  void prefetch() const { platform::prefetch_ends(inputs_); }
  // Adds this seat's part of the simulation's next frame.
  void seal(const RoomSimulation& simulation, FrameData& frame);

  // Totals since the seat was last taken.
  [[nodiscard]] std::uint64_t inputs_due() const { return inputs_due_; }
  [[nodiscard]] std::uint64_t inputs_late() const { return inputs_late_; }

  bool muted = false;
  // Of the join that took the seat last.
  std::optional<Address> address;
  std::uint64_t join_secret = 0;
  std::uint32_t join_attempt = 0;

 private:
  struct Stamped {
    Tick stamp;
    std::optional<Packed> input;
    std::optional<ViewTime> view;
  };
  struct Command {
    Tick stamp;
    Bytes payload;
  };

  void seal_lag(Tick tick, FrameData& frame);
  void seal_input(Tick tick, int tick_rate, FrameData& frame);
  void seal_commands(Tick tick, const RoomSimulation& simulation, FrameData& frame);

  PlayerId player_;
  std::string name_;
  std::uint32_t salt_;
  std::optional<Bytes> joining_with_;
  std::optional<LinkId> holder_;
  bool shown_connected_ = true;
  bool expected_ = false;
  bool leaving_ = false;
  Time dropped_at_;

  std::vector<Stamped> inputs_;  // by stamp
  Tick newest_stamp_{-1};
  std::optional<Tick> first_stamp_;
  std::optional<Tick> awaited_from_;
  bool room_waits_ = false;
  Packed held_;
  bool neutral_ = true;
  int ticks_starved_ = 0;
  std::uint64_t inputs_due_ = 0;
  std::uint64_t inputs_late_ = 0;

  std::optional<ViewTime> view_;  // the last that was sealed
  std::int64_t longest_lag_ = least_lag;

  std::vector<Command> commands_;
  std::uint32_t last_command_ = 0;
};

}  // namespace netcore::detail
