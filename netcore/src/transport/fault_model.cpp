#include "transport/fault_model.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace netcore {
namespace {

using namespace std::chrono_literals;

constexpr Duration longest_queue = 250ms;
constexpr Duration shortest_hold = 10ms;
constexpr Duration longest_hold = 250ms;

}  // namespace

std::uint64_t FaultDice::next() {
  std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15U;
  mixed = (mixed ^ mixed >> 30U) * 0xbf58476d1ce4e5b9U;
  mixed = (mixed ^ mixed >> 27U) * 0x94d049bb133111ebU;
  return mixed ^ mixed >> 31U;
}

bool FaultDice::chance(double probability) {
  return probability > 0 && static_cast<double>(next() >> 11U) * 0x1p-53 < probability;
}

Duration FaultDice::within(Duration spread) {
  if (spread <= Duration::zero()) return {};
  const auto choices = static_cast<std::uint64_t>(spread.count()) * 2 + 1;
  return Duration{static_cast<Duration::rep>(next() % choices)} - spread;
}

Arrivals FaultModel::carry(const LinkFaults& faults, Time sent, std::size_t wire_bytes) {
  if (sent > last_sent_) last_gap_ = sent - last_sent_;
  last_sent_ = sent;

  Time departure = sent;
  if (faults.bytes_per_second != 0) {
    if (busy_until_ > sent + longest_queue) return {};
    const Duration on_the_wire = Duration{1s} * static_cast<Duration::rep>(wire_bytes) / faults.bytes_per_second;
    departure = busy_until_ = std::max(busy_until_, sent) + on_the_wire;
  }
  if (loses(faults)) return {};

  Arrivals arrivals;
  arrivals.add(departure + flight_time(faults));
  if (dice_.chance(faults.duplication)) arrivals.add(departure + flight_time(faults));
  return arrivals;
}

bool FaultModel::loses(const LinkFaults& faults) {
  if (faults.burst_loss <= 0) {
    in_burst_ = false;
  } else if (in_burst_ || dice_.chance(faults.burst_loss)) {
    in_burst_ = !dice_.chance(1.0 / std::max(faults.burst_length, 1));
    return true;
  }
  return dice_.chance(faults.loss);
}

Duration FaultModel::flight_time(const LinkFaults& faults) {
  const Duration usual = std::max(faults.delay + dice_.within(faults.jitter), Duration::zero());
  if (!dice_.chance(faults.reordering)) return usual;
  // Long enough for the next datagram to overtake, if the sender keeps its pace.
  return usual + 2 * faults.jitter + std::clamp(2 * std::min(last_gap_, longest_hold), shortest_hold, longest_hold);
}

const LinkConditions& checked(const LinkConditions& conditions) {
  for (const LinkFaults& faults : {conditions.up, conditions.down}) {
    for (const double chance : {faults.loss, faults.burst_loss, faults.duplication, faults.reordering}) {
      if (chance >= 0 && chance <= 1) continue;
      throw std::invalid_argument{"a link's chances are from 0 to 1, not " + std::to_string(chance)};
    }
    if (std::min(faults.delay, faults.jitter) < Duration{}) {
      throw std::invalid_argument{"a link's delay and jitter cannot be negative"};
    }
  }
  return conditions;
}

}  // namespace netcore
