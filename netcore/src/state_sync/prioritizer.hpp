#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "state_sync/client_baseline.hpp"

namespace netcore::detail {

// Chooses what goes into a snapshot. It holds only working memory, so all feeds can share one.
//
// The viewer's own parts and Shared go first, and in every datagram: prediction starts from them. If the rest does not
// fit the budget, each entity scores its weight for every tick that it has waited, and the highest scores go. A share
// of the budget is kept for those that have waited longest, so that none starves.
class Prioritizer {
 public:
  struct Request {
    ClientBaseline& baseline;
    DeltaCache& deltas;
    const Outlook& outlook;
    Tick now;
    std::size_t budget = 0;  // in bits
  };

  struct Choice {
    std::span<Change> changes;  // encoded, by id; valid until the next call
    bool complete = true;
    Tick oldest_sample{INT64_MAX};  // of those that wait
  };

  Choice choose(const Request& request);

 private:
  std::size_t encode_within_budget(const Request& request);
  std::size_t repeat_vital_parts(const Request& request);
  Change& change_for(const Request& request, Replica& replica, std::size_t listed);
  template <class Score>
  std::size_t take_best(const Request& request, std::size_t budget, Score score);
  void confirm_unchanged(const Request& request, std::size_t budget);

  std::vector<Change> changes_;
  std::vector<Replica*> vital_;
  std::vector<std::pair<float, std::uint32_t>> queue_;
};

}  // namespace netcore::detail
