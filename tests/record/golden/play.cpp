// Plays a replay of Walk from its first world to its end, and prints the last hash. scripts/check-determinism builds
// this for each compiler and processor.
#include <cstdio>

#include "record/playback.hpp"
#include "rules/walk.hpp"
#include "world/keyframe.hpp"

// The replay brings its own map, so the built-in ones need not be generated and compiled.
walk::Map walk::default_map() { return {}; }

int main(int argc, char** argv) {
  using namespace netcore::detail;
  if (argc != 2) {
    std::fputs("usage: play FILE\n", stderr);
    return 2;
  }
  const auto rules = netcore::make_rules(walk::Walk{});
  const ReplayFile file{argv[1]};
  const auto world = first_world(*rules, file.room());
  if (const auto divergence = play_against_records(*rules, file, file.body_offset(), *world).divergence) {
    std::printf("differs from tick %lld\n", static_cast<long long>(divergence->tick.value));
    return 1;
  }
  std::printf("%lu\n", static_cast<unsigned long>(hash_world(*world)));
}
