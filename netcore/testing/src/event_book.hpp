// Holds the events that a client fires against those that the server's world had.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "client/event_ledger.hpp"

namespace netcore::detail {

using TrueEvents = std::multiset<EventKey>;

// Its functions say what is wrong, and nothing if all is well.
class EventBook {
 public:
  std::string add(Fired<Bytes> fired);
  // Up to `tick`, no event may stand more often than the server had it.
  std::string settle_through(Tick tick, const TrueEvents& truth);
  // Lets those that were fired so far pass unchecked, as they may have come from a corrupted world.
  void excuse();
  // The same for those up to `tick` that still wait for the picture.
  void excuse_waiting(Tick tick) { excused_through_ = tick; }

  [[nodiscard]] bool stands(const EventKey& key) const {
    return entries_.contains(key) && entries_.at(key).standing > 0;
  }
  [[nodiscard]] std::uint64_t checked() const { return checked_; }

 private:
  struct Entry {
    std::size_t standing = 0;  // fired, and not cancelled
    bool excused = false;
  };

  std::map<EventKey, Entry> entries_;
  std::set<EventKey> unchecked_;
  Tick excused_through_;
  std::uint64_t checked_ = 0;
};

}  // namespace netcore::detail
