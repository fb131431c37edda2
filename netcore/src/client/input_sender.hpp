#pragma once

#include <optional>

#include "client/clock_sync.hpp"
#include "client/local_seats.hpp"
#include "connection/server_connection.hpp"

namespace netcore::detail {

// Stamps inputs for the ticks that they can still reach, and sends the client's live packets and commands.
class InputSender {
 public:
  InputSender(Duration tick_period, LocalSeats& seats, ServerConnection& connection, LinkMonitor& link,
              ClockSync& clocks, ClientStats& stats)
      : period_{tick_period},
        seats_{&seats},
        connection_{&connection},
        link_{&link},
        clocks_{&clocks},
        stats_{&stats} {}

  void start_link(const msg::Welcome& welcome);
  // Every packet also acknowledges the feeds.
  void update(Time now, const std::optional<Acknowledgement>& frames,
              const std::optional<SnapshotAcknowledgement>& snapshot);
  [[nodiscard]] Time next_update(Time now) const;
  [[nodiscard]] int inputs_due(Time now) const;

 private:
  struct TickRange {
    Tick first;
    Tick last;
  };

  [[nodiscard]] TickRange ticks_to_stamp(Time now) const;
  bool stamp_inputs(Time now);
  [[nodiscard]] Time next_bare_packet() const;
  [[nodiscard]] Tick oldest_input_to_send(Time now) const;
  void send_packet(Time now);

  Duration period_;
  LocalSeats* seats_;
  ServerConnection* connection_;
  LinkMonitor* link_;
  ClockSync* clocks_;
  ClientStats* stats_;
  std::optional<Tick> first_input_;  // in a room that waits for inputs

  Time sent_at_;
  Tick newest_sent_;
  Time round_trip_told_at_;
  ClientPacket packet_;
  BitWriter bits_;
};

}  // namespace netcore::detail
