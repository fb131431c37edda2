#pragma once

#include <array>
#include <bitset>
#include <optional>

#include "netcore/client_stats.hpp"
#include "wire/live.hpp"

namespace netcore::detail {

// Measures the link from the live packets: round trip, jitter, and loss each way.
class LinkMonitor {
 public:
  // What one packet tells about time.
  struct Reading {
    bool ends_tick = false;
    std::optional<Time> input_deadline;  // a packet sent then would have arrived just as the tick was sealed
    std::optional<Tick> newest_input;    // that the server is now known to have
  };

  LinkMonitor(Duration tick_period, ClientStats& stats, Time now)
      : period_{tick_period}, stats_{&stats}, updated_at_{now} {}

  // A new link counts from zero. What was learned about the route stays.
  void start_link(Tick server_tick);
  // Call before the packets of an update are given.
  void begin_update(Time now);

  // Returns the packet's sequence number.
  std::uint32_t note_sent(Tick newest_input);
  Reading note_received(const ServerHeader& header);
  // For the next packet. The server needs few of these while it sends little.
  std::optional<Heard> take_heard(const Traffic& traffic);
  // For a feed to describe its part of a packet. Null if the tick is too old.
  PacketNote* note_of(Tick tick);

  [[nodiscard]] Tick server_tick() const { return server_tick_; }
  [[nodiscard]] const LinkReport& report() const { return report_; }
  [[nodiscard]] Duration round_trip() const { return round_trip_; }
  [[nodiscard]] double loss_up() const { return loss_up_; }
  [[nodiscard]] double loss_down() const { return loss_down_; }
  // How many ticks the server has lately let pass from one packet to the next.
  [[nodiscard]] std::int64_t stride() const { return stride_; }
  [[nodiscard]] Duration since_last_update() const { return since_update_; }
  // After a long pause between updates, the time at which a packet is read says nothing about when it came.
  [[nodiscard]] bool was_frozen() const { return since_update_ > std::chrono::milliseconds{150}; }

 private:
  static constexpr std::int64_t ticks_kept = 128;

  struct Sent {
    std::uint32_t sequence = UINT32_MAX;
    Time at;
    Tick newest_input;
  };

  bool note_tick(Tick tick, std::int64_t stride);
  void trace_tick(Tick tick, std::int64_t stride);
  void note_report(const LinkReport& report);
  void note_round_trip(Duration sample);

  Duration period_;
  ClientStats* stats_;
  Time updated_at_;
  Duration since_update_{};
  Tick server_tick_;

  std::array<Sent, 256> sent_;
  std::uint32_t sequence_ = 0;
  Duration round_trip_{};
  Duration jitter_{};

  std::bitset<ticks_kept> arrived_;  // bit N: the tick N before `newest_arrival_`
  Tick newest_arrival_;
  std::int64_t ticks_watched_ = 0;
  double loss_down_ = 0;
  std::int64_t stride_ = 1;

  struct Arrival {
    Tick tick;
    Time at;
    Duration blur;
    std::uint8_t packets;
  };
  std::optional<Arrival> untold_;  // the first packet of the newest tick
  std::uint8_t packets_ = 0;
  std::uint64_t bytes_when_told_ = 0;
  Time told_at_;

  LinkReport report_;
  double recent_packets_ = 0;
  double recent_losses_ = 0;
  double loss_up_ = 0;
};

}  // namespace netcore::detail
