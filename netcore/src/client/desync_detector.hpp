#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "client/notices.hpp"
#include "netcore/client_stats.hpp"
#include "netcore/detail/simulation.hpp"
#include "wire/room_info.hpp"

namespace netcore::detail {

// Checks a frame client's confirmed world against the server's hashes, and explains it when they differ.
class DesyncDetector {
 public:
  // With a `report_dir`, each desync leaves a report there.
  DesyncDetector(const RoomInfo& room, std::string report_dir, Notices& notices, ClientStats& stats)
      : room_{&room}, report_dir_{std::move(report_dir)}, notices_{&notices}, stats_{&stats} {}

  // Call before each step. False if the world is wrong and may be repaired now.
  bool check(const Simulation& world, const FrameData& next, Time now);
  // The same answer, for a world that is wrong by the word of a relay room's other clients.
  bool dispute(const Simulation& world, Tick tick, Time now);
  // Call with each base. If a desync is being repaired, the game is told about it now.
  void restart(const Simulation& base);

  [[nodiscard]] std::optional<Tick> disputed_tick() const;
  // Repairs do not last, so the rules must be running differently on this machine.
  [[nodiscard]] bool keeps_diverging() const;
  void forget_repairs() { repairs_.clear(); }

 private:
  void explain(const Simulation& base);

  const RoomInfo* room_;
  std::string report_dir_;
  Notices* notices_;
  ClientStats* stats_;
  std::unique_ptr<Simulation> disputed_;
  Tick disputed_tick_;
  std::deque<Time> repairs_;  // the recent ones

  // Kept only if reports are wanted.
  std::unique_ptr<Simulation> last_good_;
  std::vector<FrameData> frames_since_;
};

// Changes one number, by preference a coordinate of an entity of `player`.
void corrupt(Simulation& world, PlayerId player);

}  // namespace netcore::detail
