#pragma once

#include <array>
#include <optional>

#include "client/context.hpp"
#include "client/tick_clock.hpp"
#include "wire/live.hpp"

namespace netcore::detail {

// Measures the link from the live packets, and runs a client's two clocks: the one that inputs are stamped by, which
// is ahead of the server, and the one that others are drawn by, which is behind it.
class Timing {
 public:
  Timing(ClientContext& context, const RoomInfo& room);

  // A new link counts from zero. What was learned about the route stays.
  void start_link(const msg::Welcome& welcome);
  // Call before the packets of an update are given.
  void begin_update();

  // Returns the packet's sequence number.
  std::uint32_t note_sent(Tick newest_input);
  // Returns the newest input that the server is now known to have.
  std::optional<Tick> note_received(const ServerHeader& header);
  // Null if the tick is too old.
  PacketNote* note_of(Tick tick);
  // How long after it was due an input was stamped, as `update` is only called so often.
  void note_stamping_delay(Duration delay);
  void steer();

  [[nodiscard]] Tick server_tick() const { return context_->stats.server_tick; }
  [[nodiscard]] const LinkReport& report() const { return report_; }
  [[nodiscard]] const TickClock& input_clock() const { return input_clock_; }
  [[nodiscard]] const TickClock& view_clock() const { return view_clock_; }
  // Inputs are stamped no further, or a server that stood still would be left with seconds of stale ones.
  [[nodiscard]] Tick furthest_input() const;

 private:
  struct Sent {
    std::uint32_t sequence = UINT32_MAX;
    Time at;
    Tick newest_input;
  };

  void note_tick(Tick tick);
  void note_report(const LinkReport& report);
  void note_round_trip(Duration sample);
  [[nodiscard]] bool was_frozen() const;
  [[nodiscard]] Duration input_margin() const;

  ClientContext* context_;
  Duration period_;
  TickClock input_clock_;
  TickClock view_clock_;

  std::array<Sent, 256> sent_;
  std::uint32_t sequence_ = 0;
  int notes_lost_ = 0;
  LinkReport report_;
  double recent_packets_ = 0;
  double recent_losses_ = 0;
  Duration stamping_delay_{};
  bool room_waits_ = false;
  Time updated_at_;
  Duration since_update_{};
};

}  // namespace netcore::detail
