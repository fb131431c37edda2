#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <utility>

#include "client/notices.hpp"
#include "netcore/detail/simulation.hpp"

namespace netcore::detail {

// An event is known by its tick and its bytes; equal ones in one tick are counted.
struct EventKey {
  Tick tick;
  Bytes payload;

  friend bool operator<(const EventKey& one, const EventKey& other) {
    return one.tick != other.tick ? one.tick < other.tick
                                  : std::ranges::lexicographical_compare(one.payload, other.payload, std::less{});
  }
};

// Makes each event fire once, however often its tick is replayed and however many feeds confirm it. One that is
// predicted fires at once. One that is first known when it is confirmed waits for the picture.
class EventLedger {
 public:
  explicit EventLedger(FiredEvents& fired) : fired_{&fired} {}

  // Call before the events of one step, or of one snapshot.
  void begin_pass() { ++pass_; }
  void note(Tick tick, const Bytes& payload, Certainty certainty);

  // The view has reached this tick.
  void show_through(Tick tick);
  // Cancels what was predicted up to this tick, and never confirmed.
  void settle_through(Tick tick);
  // No feed will speak of these ticks again.
  void forget_through(Tick tick);

  [[nodiscard]] std::size_t size() const { return entries_.size() + waiting_.size(); }

 private:
  struct Entry {
    int fired = 0;
    int confirmed = 0;
    std::uint64_t pass = 0;
    int in_pass = 0;
  };

  FiredEvents* fired_;
  std::map<EventKey, Entry> entries_;
  std::multimap<Tick, Bytes> waiting_;
  std::uint64_t pass_ = 0;
  Tick settled_;
  Tick forgotten_;
};

}  // namespace netcore::detail
