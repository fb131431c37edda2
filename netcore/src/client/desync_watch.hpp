#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "client/context.hpp"

namespace netcore::detail {

// Checks a frame client's confirmed world against the server's hashes, and explains it when they differ.
class DesyncWatch {
 public:
  DesyncWatch(ClientContext& context, const RoomInfo& room) : context_{&context}, room_{&room} {}

  // Call before each step. False if the world is wrong and may be repaired now.
  bool check(const Simulation& world, const FrameData& next);
  // The same answer, for a world that is wrong by the word of a relay room's other clients.
  bool dispute(const Simulation& world, Tick tick);
  // Call with each base. If a desync is being repaired, the game is told about it now.
  void restart(const Simulation& base);

  [[nodiscard]] std::optional<Tick> disputed_tick() const;
  // Repairs do not last, so the rules must be running differently on this machine.
  [[nodiscard]] bool keeps_diverging() const;
  void forgive() { repairs_.clear(); }

 private:
  void explain(const Simulation& base);

  ClientContext* context_;
  const RoomInfo* room_;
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
