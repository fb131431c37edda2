#pragma once

#include <vector>

#include "netcore/testing/match.hpp"
#include "rules/bot.hpp"

namespace capacity_test {

using WalkMatch = netcore::testing::Match<walk::Walk>;

inline void let_bots_play(WalkMatch& match) {
  std::vector<walk::Bot> bots;
  while (bots.size() < match.size()) bots.emplace_back(bots.size());
  match.drive([&match, bots](std::size_t index, netcore::Client<walk::Walk>& client) mutable {
    client.set_input(bots[index].input_at(match.elapsed()));
  });
}

}  // namespace capacity_test
