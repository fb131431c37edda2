#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "netcore/client_stats.hpp"
#include "state_sync/dead_reckoner.hpp"

namespace netcore::detail {

// Counts what a state client is sent, by kind of entity and by field.
class BandwidthProfiler {
 public:
  explicit BandwidthProfiler(BandwidthProfile& profile) : profile_{&profile} {}

  // Naming fields costs several times as much as reading them, so it starts off.
  void turn(bool on) { on_ = on; }

  // As `DeadReckoner::read`, where `source` takes its bits from `in`.
  void read(DeadReckoner& reckoner, EntityId id, FieldSource& source, const BitReader& in);
  void count_waiting(const Simulation& world, const std::function<bool(EntityId)>& is_stale);

 private:
  BandwidthProfile* profile_;
  bool on_ = false;
};

}  // namespace netcore::detail
