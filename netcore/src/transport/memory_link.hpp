// One end of a connection on a memory network.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>

#include "transport/link_rules.hpp"
#include "transport/switchboard.hpp"

namespace netcore {

/// When to send something again that has had no answer.
struct Retry {
  Time due = Time::max();
  Time deadline = Time::max();
  Duration wait{};
  int resends = 0;

  static Retry start(Time now, Duration wait, Duration limit = patience) { return {now + wait, now + limit, wait}; }

  void back_off(Time now) {
    if (++resends > 1) wait = std::max(wait, std::min<Duration>(2 * wait, longest_resend_wait));
    due = std::min(now + wait, deadline);
  }
};

/// A smoothed round trip and its variation, weighted as ENet weights them.
class RoundTrip {
 public:
  void add(Duration sample) {
    if (!known_) {
      known_ = true;
      mean_ = sample;
      variation_ = sample / 8;
      return;
    }
    variation_ += (std::chrono::abs(sample - mean_) - variation_) / 4;
    mean_ += (sample - mean_) / 8;
  }

  [[nodiscard]] Duration resend_wait() const {
    return known_ ? mean_ + std::max<Duration>(4 * variation_, least_resend_margin) : connect_resend_wait;
  }

 private:
  bool known_ = false;
  Duration mean_{};
  Duration variation_{};
};

struct ReliableStream {
  struct Unacknowledged {
    Bytes bytes;
    Retry retry;
  };

  std::map<std::uint32_t, Unacknowledged> sent;
  std::uint32_t next_to_send = 0;
  std::map<std::uint32_t, Bytes> early;  ///< Arrived, but behind a gap.
  std::uint32_t next_to_deliver = 0;
};

struct MemoryLink {
  enum class State : std::uint8_t { fresh, connecting, accepting, open, draining, disconnecting };

  LinkId id{};
  LinkId remote_id{};
  Site* remote = nullptr;
  State state = State::fresh;
  Retry retry;  ///< For the connect, the accept or the disconnect.
  RoundTrip round_trip;
  std::array<ReliableStream, channel_count - 1> streams;
  std::size_t unacknowledged = 0;  ///< Messages, the queued ones included.
  std::size_t backlog = 0;         ///< Their bytes.
  std::size_t datagram_room = 0;   ///< What is left of the datagram that this flush is filling.

  ReliableStream& stream(Channel channel) { return streams.at(index_of(channel) - 1); }
  [[nodiscard]] bool closing() const { return state == State::draining || state == State::disconnecting; }
};

}  // namespace netcore
