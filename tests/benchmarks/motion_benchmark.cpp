// The bytes that moving objects cost one state client, at 20 Hz and in virtual time.
#include <cstdio>
#include <utility>

#include "netcore/testing/match.hpp"
#include "support/objects.hpp"

namespace {

using namespace netcore;
using namespace std::chrono_literals;
using test_support::Motion;
using test_support::ObjectMover;

constexpr std::chrono::seconds measured_time{20};

// The match checks every entity that is not stale against the server's.
bool print_cost(const ObjectMover& mover, Duration round_trip) {
  netcore::testing::Match<ObjectMover> match{
      {.players = 1, .mode = Mode::state, .link = LinkConditions::even(round_trip), .encrypt = true}, {}, mover};
  match.run(8s);
  bool exact = true;
  match.watch([&](std::size_t /*index*/, auto& client) { exact &= client.stats().state.stale == 0; });
  const std::uint64_t before = match.client(0).stats().traffic.bytes_received;
  match.run(measured_time);
  const auto bytes = static_cast<double>(match.client(0).stats().traffic.bytes_received - before);
  std::printf(" %.1f |", bytes / measured_time.count() / 1000);
  return exact && match.all_agree();
}

}  // namespace

int main() {
  std::puts("| Motion | 500, no delay | 500, 100 ms round trip | 2,000, 100 ms round trip |\n|---|---|---|---|");
  bool exact = true;
  for (const auto& [name, motion] :
       {std::pair{"bob", Motion::bob}, {"swing", Motion::swing}, {"wander", Motion::wander}}) {
    std::printf("| %s |", name);
    exact &= print_cost({500, {motion}}, 0ms);
    exact &= print_cost({500, {motion}}, 100ms);
    exact &= print_cost({2000, {motion}}, 100ms);
    std::puts("");
  }
  std::puts(exact ? "In kB/s. Every object was exact on every tick." : "Some objects were not exact.");
  return exact ? 0 : 1;
}
