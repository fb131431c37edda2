// Records the golden match anew, into the current folder: eight bots on the default map, for 10,000 ticks.
#include <fstream>

#include "../walk_match.hpp"

int main() {
  record_test::WalkMatch match{8, "default/golden", 2024, walk::default_map()};
  match.lags = true;
  match.record("walk.replay", 10000);
  std::ofstream hash{"walk.hash"};
  hash << match.hash_at(match.world->tick()) << std::endl;
  return hash ? 0 : 1;
}
