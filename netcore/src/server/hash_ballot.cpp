#include "server/hash_ballot.hpp"

namespace netcore::detail {

std::vector<HashBallot::Dissent> HashBallot::close_through(Tick tick) {
  std::vector<Dissent> dissents;
  for (; !votes_.empty() && votes_.begin()->first <= tick; votes_.erase(votes_.begin())) {
    const auto& [counted_tick, votes] = *votes_.begin();
    std::map<std::uint32_t, std::size_t> supporters;
    for (const auto& [voter, hash] : votes) ++supporters[hash];
    for (const auto& [voter, hash] : votes) {
      if (supporters[hash] * 2 <= votes.size()) dissents.push_back({voter, counted_tick});
    }
  }
  return dissents;
}

}  // namespace netcore::detail
