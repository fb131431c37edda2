#include "server/hash_ballot.hpp"

#include <algorithm>

namespace netcore::detail {
namespace {

constexpr std::int64_t result_seconds = 10;

}  // namespace

void HashBallot::add(const Witness& from, const msg::Hash& hash) {
  if (hash.tick > counted_through_) {
    open_[hash.tick][from.link] = {hash.hash, from.seats > 0};
  } else if (const auto result = results_.find(hash.tick); result != results_.end() && result->second != hash.hash) {
    dissents_.push_back({from.link, hash.tick});
  }
}

void HashBallot::advance_to(Tick now) {
  counted_through_ = now - tick_rate_ / 2;
  for (; !open_.empty() && open_.begin()->first <= counted_through_; open_.erase(open_.begin())) {
    count(open_.begin()->first, open_.begin()->second);
  }
  results_.erase(results_.begin(), results_.lower_bound(now - result_seconds * tick_rate_));
}

void HashBallot::count(Tick tick, const Votes& votes) {
  std::map<std::uint32_t, int> supporters;
  int voters = 0;
  for (const auto& [link, vote] : votes) {
    supporters[vote.hash] += vote.counts ? 1 : 0;
    voters += vote.counts ? 1 : 0;
  }
  const auto majority = std::ranges::find_if(supporters, [&](const auto& entry) { return entry.second * 2 > voters; });
  const bool decided = majority != supporters.end();
  if (decided) results_[tick] = majority->first;
  for (const auto& [link, vote] : votes) {
    if (decided ? vote.hash != majority->first : vote.counts) dissents_.push_back({link, tick});
  }
}

}  // namespace netcore::detail
