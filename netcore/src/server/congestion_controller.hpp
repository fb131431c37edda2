#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "netcore/types.hpp"

namespace netcore::detail {

// Finds how many bytes a second the way to one client carries.
//
// It watches the queue, which is the round trip over its recent minimum. Loss counts only when it is heavy: a radio
// link loses packets without being full. When a queue builds, what is getting through is the link's capacity, and the
// rate drops below that until the queue has drained. It then creeps up to the capacity, and grows ever faster beyond
// it.
class CongestionController {
 public:
  // What the client's answer to one packet showed.
  struct Probe {
    Time sent_at;
    Time heard_at;                    // less the time for which the client held its answer
    std::uint64_t bytes_through = 0;  // all that was sent up to the end of that packet
    Duration blur{};                  // how much later than it arrived the client may have read it
  };

  // In bytes a second, headers included.
  explicit CongestionController(double cap);

  [[nodiscard]] double rate() const { return rate_; }
  // None until the link has been full.
  [[nodiscard]] std::optional<double> capacity() const { return capacity_; }
  [[nodiscard]] double loss() const;
  [[nodiscard]] Duration round_trip() const { return round_trip_; }

  // The rate stays above this, unless the cap is lower.
  void set_floor(double floor);
  // There was more to send. Without that, a clear link says nothing about a higher rate.
  void note_limited() { limited_ = true; }
  // Since the last probe. Where packets overtake one another, more can arrive than were sent.
  void note_delivery(std::int64_t sent, std::int64_t arrived);
  void note_probe(const Probe& probe);

 private:
  // A time during which the queue has not got shorter.
  struct Congestion {
    Time since;
    Duration first_queue;
    Duration last_queue;
  };

  void measure(const Probe& probe);
  [[nodiscard]] Duration least_delay() const { return std::min(least_[0], least_[1]); }
  [[nodiscard]] Duration queue() const;
  [[nodiscard]] double delivery_rate() const;
  void react_to_queue(Time now, Duration queue);
  void back_off(Time now, Duration queue);
  void grow(Duration passed);

  double cap_;
  double floor_ = 0;
  double rate_;
  std::optional<double> capacity_;
  bool limited_ = false;
  Time backed_off_at_;
  std::optional<Congestion> congestion_;

  std::vector<Probe> recent_;  // oldest first
  Duration round_trip_ = std::chrono::milliseconds{250};
  Duration jitter_{};
  std::array<Duration, 2> least_{Duration::max(), Duration::max()};  // round trips of this period, and of the last
  Time period_began_;
  double datagrams_sent_ = 0;  // both fade
  double datagrams_lost_ = 0;
};

}  // namespace netcore::detail
