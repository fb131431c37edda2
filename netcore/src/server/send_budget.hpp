#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "netcore/server_options.hpp"
#include "platform/prefetch.hpp"
#include "server/congestion_controller.hpp"
#include "wire/live.hpp"

namespace netcore::detail {

// What may be sent to one client now. Frames, snapshots and bulk data all draw on one bucket, which fills at the rate
// that the CongestionController has found.
class SendBudget {
 public:
  SendBudget(const Limits& limits, Time now);

  [[nodiscard]] double rate() const { return controller_.rate(); }
  [[nodiscard]] Duration round_trip() const { return controller_.round_trip(); }
  [[nodiscard]] double loss() const { return controller_.loss(); }
  // The least time from one tick's packet to the next.
  [[nodiscard]] Duration period() const { return period_; }

  void prefetch() const { platform::prefetch_ends(unheard_); }
  void enter_room(int tick_rate);
  // Call on every tick. The bytes that this tick's feeds may take. None: no packet goes. 0: the client has stopped
  // answering, so the packet goes without them.
  std::optional<std::size_t> for_tick(Time now);
  // Whether this much takes so long on the wire that it would pass for a queue, in the packet that both ends time.
  [[nodiscard]] bool is_slow_to_send(std::size_t payload) const;
  bool allows_bulk(Time now);

  void spend_live(std::size_t payload);
  void spend_bulk(std::size_t payload);
  // Call after spending on the first packet of a tick, which the client times.
  void note_tick_sent(Tick tick, Time now);
  void note_heard(const Heard& heard, Time now);
  // The newest tick that the client holds in a feed.
  void note_acknowledged(Tick tick, Time now);

 private:
  struct Unheard {
    Tick tick;
    CongestionController::Probe probe;
    std::int64_t packets = 0;  // live ones, up to this one
  };

  void refill(Time now);
  void spend(std::size_t payload);
  void count_losses(std::int64_t sent, std::uint8_t arrived);
  [[nodiscard]] bool is_silent(Time now) const;
  [[nodiscard]] double bytes_in(Duration duration) const;

  CongestionController controller_;
  int send_rate_;
  int stride_ = 1;  // the fewest ticks from one packet to the next
  int ticks_waited_ = 0;
  Duration period_{};      // of a stride
  double bytes_;           // below 0 it is a debt
  double bulk_bytes_ = 0;  // what bulk data may take even from an empty bucket
  Time refilled_at_;
  std::uint64_t spent_ = 0;
  std::int64_t packets_ = 0;
  std::optional<std::pair<std::int64_t, std::uint8_t>> counted_;  // packets sent, and arrived, at the last answer
  std::vector<Unheard> unheard_;
  Tick acknowledged_;
  Time acknowledged_at_;
  Time ticked_at_;
  Time fed_at_;
  bool bulk_waits_ = false;
};

}  // namespace netcore::detail
