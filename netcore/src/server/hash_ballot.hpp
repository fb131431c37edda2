#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "server/room_simulation.hpp"

namespace netcore::detail {

// A relay room has no world of its own, so it takes the hash that most of its players report for the right one.
// Spectators, and players whose hash comes after the count, have no vote, but are held to the result.
class HashBallot {
 public:
  using Witness = RoomSimulation::Witness;

  explicit HashBallot(int tick_rate) : tick_rate_{tick_rate} {}

  void add(const Witness& from, const msg::Hash& hash);
  // Counts the ticks that were sealed half a second ago. In a tie, every voter is wrong.
  void advance_to(Tick now);

  struct Dissent {
    LinkId link;
    Tick tick;
  };
  std::vector<Dissent> take_dissents() { return std::exchange(dissents_, {}); }

 private:
  struct Vote {
    std::uint32_t hash = 0;
    bool counts = false;
  };
  using Votes = std::map<LinkId, Vote>;

  void count(Tick tick, const Votes& votes);

  int tick_rate_;
  Tick counted_through_{-1};
  std::map<Tick, Votes> open_;
  std::map<Tick, std::uint32_t> results_;
  std::vector<Dissent> dissents_;
};

}  // namespace netcore::detail
