#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "netcore/transport.hpp"

namespace netcore::detail {

// A relay room has no world of its own, so it takes the hash that most of its clients report for the right one.
class HashBallot {
 public:
  struct Dissent {
    LinkId voter;
    Tick tick;
  };

  void vote(Tick tick, LinkId voter, std::uint32_t hash) { votes_[tick][voter] = hash; }
  // Counts the ticks up to this one. In a tie, every voter dissents.
  std::vector<Dissent> close_through(Tick tick);

 private:
  std::map<Tick, std::map<LinkId, std::uint32_t>> votes_;
};

}  // namespace netcore::detail
