#include "crates/check.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <stdexcept>

#include "cli/platform/platform.hpp"
#include "common/example.hpp"
#include "crates/crates.hpp"
#include "netcore/save_file.hpp"

namespace crates {
namespace {

namespace platform = netcore::cli::platform;
using namespace std::chrono_literals;
using example::require;
using netcore::testing::MatchOptions;
using Match = netcore::testing::Match<ServerRules>;
using std::to_string;

constexpr double visible_depth = 0.05;  // about a pixel of the window

MatchOptions match_of(int players) {
  return {
      .players = players, .link = netcore::LinkConditions::even(120ms, 0.02, 10ms), .lobby = lobby(), .picture = 16ms};
}

void add_bots(Match& match) {
  match.drive([](std::size_t, Client& client) { play_as_bot(client); });
}

bool is_moving(const Body& body) { return std::hypot(double{body.speed_x}, double{body.speed_y}) > 1; }

std::ptrdiff_t moving_crates(const World& world) {
  return std::ranges::count_if(world.entities(),
                               [](auto& row) { return row.value.kind == Kind::crate && is_moving(row.value); });
}

// How far a pusher is inside a crate. Less than 0 is a gap.
double depth_in(const Body& crate, const Body& pusher) {
  const double x = double{pusher.x} - double{crate.x};
  const double y = double{pusher.y} - double{crate.y};
  const double angle = crate.angle.radians();
  const auto outside = [](double along) { return std::max(0.0, std::abs(along) - half_crate); };
  return radius - std::hypot(outside(x * std::cos(angle) + y * std::sin(angle)),
                             outside(y * std::cos(angle) - x * std::sin(angle)));
}

struct Drawn {
  Body body;
  bool was_still = false;
};

struct PictureCounts {
  int pictures = 0;
  int touching = 0;
  int overlapping = 0;
  int moves = 0;  // of one crate from one picture to the next
  int freezes = 0;

  void add(const World& view, const Body& me, std::map<EntityId, Drawn>& before) {
    double deepest = -1;
    for (const auto& [id, body] : view.entities()) {
      if (body.kind != Kind::crate) continue;
      deepest = std::max(deepest, depth_in(body, me));
      Drawn& last = before[id];
      const bool should_move = is_moving(last.body) && is_moving(body);
      const bool is_still = should_move && distance(last.body, body) == 0;
      moves += should_move && !is_still ? 1 : 0;
      // Once is no freeze: a correction that fades against its motion can turn a crate round.
      freezes += is_still && last.was_still ? 1 : 0;
      last = {body, is_still};
    }
    ++pictures;
    touching += deepest > -visible_depth ? 1 : 0;
    overlapping += deepest > visible_depth ? 1 : 0;
  }
};

void check_pictures() {
  Match match{match_of(2)};
  add_bots(match);
  match.run(1s);
  PictureCounts seen;
  std::array<std::map<EntityId, Drawn>, 2> before;
  match.watch([&](std::size_t index, Client& client) {
    const Body* me = client.view() ? pusher_of(*client.view(), client.player()) : nullptr;
    if (me) seen.add(*client.view(), *me, before.at(index));
  });
  match.run(10s);

  const std::string of_all = " of " + to_string(seen.pictures) + " pictures";
  require(seen.touching * 10 > seen.pictures,
          "at 120 ms and 2% loss, a pusher touches a crate in " + to_string(seen.touching) + of_all);
  require(seen.overlapping * 50 < seen.pictures,
          "it is over 5 cm inside one in " + to_string(seen.overlapping) + of_all + ", under 2%");
  require(seen.moves > 0 && seen.freezes == 0, "a moving crate froze for two pictures " + to_string(seen.freezes) +
                                                   " times, and moved on " + to_string(seen.moves) + " times");
}

// The bodies of a room in which only the ball runs into the crates, while others play in the next room.
netcore::Bytes empty_room_beside(int players) {
  Match match{match_of(players)};
  add_bots(match);
  const auto room = match.server().open_room<ServerRules>("empty");
  if (!match.run_until([&] { return moving_crates(room.world()) > 0; }) ||
      !match.run_until([&] { return room.world().tick().value == 3 * tick_rate; })) {
    throw std::runtime_error{"no crate moves in the empty room"};
  }
  std::vector<Body> bodies;
  for (const auto& [id, body] : room.world().entities()) bodies.push_back(body);
  return netcore::to_bytes(bodies);
}

MatchOptions match_in(const std::string& folder, int players) {
  MatchOptions options = match_of(players);
  options.server.data_dir = folder + "/data";
  return options;
}

void check_kill(const std::string& program) {
  const example::ScratchFolder folder;
  require(platform::run_child({program, "--crash-in", folder.path()}) == platform::killed_status,
          "a server got kill -9 while at least 10 crates were moving");

  Match match{match_in(folder.path(), 0)};
  std::ifstream file{folder.path() + "/last-world", std::ios::binary};
  const std::string killed_at{std::istreambuf_iterator<char>{file}, {}};
  require(std::ranges::equal(match.room().save(), std::as_bytes(std::span{killed_at})),
          "after a restart, every crate is exactly where it was");
  match.run(50ms);
  require(moving_crates(match.world()) > 0, "and they move on");
}

void check_loopback() {
  MatchOptions options = match_of(2);
  options.link = netcore::LinkConditions::even(30ms, 0.05);
  options.encrypt = true;
  options.network = netcore::testing::Network::loopback;
  Match match{options};
  add_bots(match);
  require(match.settle(30s), "two bots hold the server's world, over UDP at 5% loss");
  match.run(500ms);
  const PlayerId player = match.client(1).player();
  match.restart(1);
  require(match.settle(30s), "all agree after one bot crashed and came back");
  require(match.client(1).player() == player, "it has the same seat");
}

}  // namespace

void play_until_killed(const std::string& folder) {
  Match match{match_in(folder, 2)};
  add_bots(match);
  match.run(3s);
  if (!match.run_until([&] { return moving_crates(match.world()) >= 10; })) throw std::runtime_error{"few crates move"};
  netcore::save_file(folder + "/last-world", match.room().save());
  platform::kill_self();
}

void check(const std::string& program) {
  check_kill(program);
  require(empty_room_beside(0) == empty_room_beside(2), "a room plays the same alone as beside a busy one");
  check_pictures();
  check_loopback();
}

}  // namespace crates
