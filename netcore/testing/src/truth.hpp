// What a room's world really was on its last ticks, and whether a client's agrees.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "netcore/client.hpp"
#include "wire/record.hpp"

namespace netcore::detail {

class Truth {
 public:
  void record(const Simulation& world);
  // Null for a tick that is forgotten, or was never seen.
  [[nodiscard]] const Simulation* at(Tick tick) const;
  [[nodiscard]] Tick newest() const { return newest_; }

 private:
  std::vector<std::unique_ptr<Simulation>> ring_;
  Tick newest_;
};

// Its functions say what is wrong with a client's world, and nothing if it is right.
class WorldJudge {
 public:
  std::string judge_whole(const Simulation& world, const Simulation& truth);
  std::string judge_sight(const Simulation& world, const Simulation& truth, const AnyClient& client);

 private:
  enum class Sight : std::uint8_t { hidden, fringe, clear };

  bool same_part(EntityId part, const Simulation& world, const Simulation& truth, Audience clearance = full_clearance);
  bool holds_secrets(EntityId part, const Simulation& world, Audience clearance);
  std::string judge_values(const Simulation& world, const Simulation& truth, const AnyClient& client);
  void find_eyes(std::span<const PlayerId> players);
  void find_carriers(std::span<const PlayerId> players);
  [[nodiscard]] std::optional<std::size_t> index_of(std::optional<EntityId> part) const;
  [[nodiscard]] Sight sight_of(std::size_t index, const Simulation& truth, std::span<const PlayerId> players) const;
  [[nodiscard]] Sight sight_of(const Presence& thing, std::span<const PlayerId> players) const;

  std::vector<EntityId> parts_;
  std::vector<EntityId> true_parts_;
  std::vector<Presence> presences_;  // one for each of `true_parts_`
  std::vector<std::uint32_t> teams_;
  std::vector<const Presence*> eyes_;
  std::set<std::size_t> carriers_;  // the ancestors of the players' own entities
  std::unique_ptr<Simulation> masked_;
  Record fields_;
  Record true_fields_;
};

bool same_roster(const Simulation& world, const Simulation& truth);

}  // namespace netcore::detail
