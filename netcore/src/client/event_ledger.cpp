#include "client/event_ledger.hpp"

#include <algorithm>

namespace netcore::detail {

void EventLedger::note(Tick tick, const Bytes& payload, Certainty certainty) {
  if (tick <= (certainty == Certainty::confirmed ? forgotten_ : settled_)) return;
  Entry& entry = entries_[{tick, payload}];
  if (std::exchange(entry.pass, pass_) != pass_) entry.in_pass = 0;
  ++entry.in_pass;
  if (certainty == Certainty::confirmed) entry.confirmed = std::max(entry.confirmed, entry.in_pass);
  if (entry.in_pass <= entry.fired) return;
  ++entry.fired;
  if (certainty == Certainty::predicted) return fired_->post({tick, payload});
  waiting_.emplace(tick, payload);
}

void EventLedger::show_through(Tick tick) {
  for (; !waiting_.empty() && waiting_.begin()->first <= tick; waiting_.erase(waiting_.begin())) {
    fired_->post({waiting_.begin()->first, std::move(waiting_.begin()->second)});
  }
}

void EventLedger::settle_through(Tick tick) {
  if (tick <= settled_) return;
  for (auto next = entries_.lower_bound({settled_ + 1, {}}); next != entries_.end() && next->first.tick <= tick;
       ++next) {
    auto& [key, entry] = *next;
    for (; entry.fired > entry.confirmed; --entry.fired) fired_->post({key.tick, key.payload, true});
  }
  settled_ = tick;
}

void EventLedger::forget_through(Tick tick) {
  forgotten_ = std::max(forgotten_, std::min(tick, settled_));
  while (!entries_.empty() && entries_.begin()->first.tick <= forgotten_) entries_.erase(entries_.begin());
}

}  // namespace netcore::detail
