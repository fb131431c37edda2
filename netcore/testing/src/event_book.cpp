#include "event_book.hpp"

namespace netcore::detail {
namespace {

std::string event_at(Tick tick) { return "an event of tick " + std::to_string(tick.value); }

}  // namespace

std::string EventBook::add(Fired<Bytes> fired) {
  EventKey key{fired.tick, std::move(fired.event)};
  std::size_t& standing = entries_[key].standing;
  if (fired.cancelled && standing == 0) return "it cancelled " + event_at(fired.tick) + " that it had not fired";
  standing = fired.cancelled ? standing - 1 : standing + 1;
  unchecked_.insert(std::move(key));
  return "";
}

std::string EventBook::settle_through(Tick tick, const TrueEvents& truth) {
  for (; !unchecked_.empty() && unchecked_.begin()->tick <= tick; unchecked_.erase(unchecked_.begin())) {
    const EventKey& key = *unchecked_.begin();
    const Entry& entry = entries_.at(key);
    if (entry.excused || key.tick <= excused_through_) continue;
    ++checked_;
    if (entry.standing <= truth.count(key)) continue;
    return "it fired " + event_at(key.tick) + (truth.contains(key) ? " twice" : " that never happened");
  }
  return "";
}

void EventBook::excuse() {
  for (const EventKey& key : unchecked_) entries_.at(key).excused = true;
}

}  // namespace netcore::detail
