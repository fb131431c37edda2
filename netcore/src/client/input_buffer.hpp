#pragma once

#include <array>
#include <deque>
#include <optional>
#include <span>

#include "client/view_stamper.hpp"
#include "netcore/detail/simulation.hpp"
#include "wire/live.hpp"
#include "world/presses.hpp"

namespace netcore::detail {

// What the players at this client hold, and the inputs that were stamped for ticks that are not yet confirmed.
class InputBuffer {
 public:
  explicit InputBuffer(const Rules& rules);

  // Starts on these seats, with nothing stamped.
  void start(std::span<const msg::SeatGrant> grants);
  [[nodiscard]] std::size_t size() const;

  // The tick, with its fraction, at which others were drawn last. Inputs that follow were given in sight of it.
  void note_view(double tick);
  void set(Packed input, std::size_t seat);
  void queue(Packed input, std::size_t seat);
  // Announces that the seat's inputs will be queued, before the first is.
  void expect_queued(std::size_t seat) { seats_.at(seat).takes_queued = true; }
  [[nodiscard]] std::size_t queued(std::size_t seat) const { return seats_.at(seat).queue.size(); }

  // Once a seat has been given a queued input, ticks are stamped only as fast as its queue is filled.
  [[nodiscard]] std::int64_t most_stampable() const;
  void stamp(Tick tick);
  [[nodiscard]] std::optional<Tick> newest_stamp() const;
  // Whether what a player holds differs from what was stamped last.
  [[nodiscard]] bool has_fresh_input() const;
  // What was stamped for a tick, or past the newest stamp what is held now. None for a tick that was skipped.
  [[nodiscard]] std::optional<Packed> input_for(Tick tick, std::size_t seat) const;
  // The lag that the server should seal for a tick; none until a picture has been drawn.
  [[nodiscard]] std::optional<std::int64_t> lag_for(Tick tick, std::size_t seat) const;

  void acknowledge(Tick tick) { acknowledged_ = std::max(acknowledged_, tick); }
  // The inputs from `oldest` on that the server may lack, `most_ticks` of the newest at most.
  void write(Tick oldest, std::size_t most_ticks, ClientPacket& packet) const;
  void forget_through(Tick tick);

 private:
  struct Given {
    Packed input;
    std::optional<ViewTime> drawn;
  };

  struct Seat {
    Packed input;
    std::deque<Given> queue;
    bool takes_queued = false;
    PressCounts offsets;  // from the game's counters to the seat's
    ViewStamper views;
  };

  struct Stamped {
    Tick tick;
    std::array<Packed, max_local_seats> inputs;
    std::array<ViewStamper::Stamp, max_local_seats> views;
  };

  void hold(Seat& seat, Given given);
  [[nodiscard]] Packed outgoing(const Seat& seat) const { return shift_presses(*rules_, seat.input, seat.offsets); }

  const Rules* rules_;
  bool rewinds_;
  std::optional<ViewTime> drawn_;  // only if the game rewinds
  std::array<Seat, max_local_seats> seats_;
  std::size_t seats_taken_ = 0;
  std::deque<Stamped> stamped_;
  Tick acknowledged_;
};

}  // namespace netcore::detail
