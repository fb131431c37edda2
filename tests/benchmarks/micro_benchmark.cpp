// The library's hot paths, on rooms of Walk as crowded as those of the load benchmark. Each counts the players, or the
// ticks, that it gets through in a second.
#include <benchmark/benchmark.h>

#include <cmath>
#include <memory>
#include <vector>

#include "frame_sync/frame_codec.hpp"
#include "rules/bot.hpp"
#include "state_sync/state_feed.hpp"
#include "world/keyframe.hpp"

namespace {

using namespace netcore;
using namespace netcore::detail;

constexpr int tick_rate = 20;
constexpr int tiles_per_player = 14;
constexpr int ticks_in_flight = 3;

// A room with no server around it, a few seconds into its match.
class BotRoom {
 public:
  explicit BotRoom(std::int64_t size) {
    const int side = std::max(16, static_cast<int>(std::sqrt(size * tiles_per_player)));
    info.settings = to_bytes(walk::Walk::Settings{.map = walk::Map{side, side}});
    world = first_world(*rules, info);
    for (PlayerId player{1}; player.value <= size; ++player.value) {
      players.push_back(player);
      bots_.emplace_back(player.value);
      frame.joins.push_back({player, "bot"});
    }
    world->step(frame, Certainty::confirmed);
    while (world->tick() < Tick{5 * tick_rate}) step();
  }

  const FrameData& step() {
    frame.clear();
    for (const PlayerId player : players) {
      Packed input = pack_bits(saver(bots_[player.value - 1].input_at(world->tick(), tick_rate)));
      if (input != world->held_input(player)) frame.inputs.push_back({player, std::move(input)});
    }
    world->step(frame, Certainty::confirmed);
    return frame;
  }

  std::shared_ptr<const Rules> rules = make_rules(walk::Walk{});
  RoomInfo info{.tick_rate = tick_rate};
  std::unique_ptr<Simulation> world;
  std::vector<PlayerId> players;
  FrameData frame;

 private:
  std::vector<walk::Bot> bots_;
};

void count(benchmark::State& state, const char* what, std::int64_t each_iteration) {
  state.counters[what] = {static_cast<double>(each_iteration), benchmark::Counter::kIsIterationInvariantRate};
}

void archive_save(benchmark::State& state) {
  const BotRoom room{state.range()};
  while (state.KeepRunning()) benchmark::DoNotOptimize(save_world(*room.world));
  count(state, "players", state.range());
  state.counters["bytes"] = static_cast<double>(save_world(*room.world).size());
}

void archive_load(benchmark::State& state) {
  const BotRoom room{state.range()};
  const Bytes keyframe = save_world(*room.world);
  while (state.KeepRunning()) benchmark::DoNotOptimize(load_world(*room.rules, room.info, keyframe));
  count(state, "players", state.range());
}

// Rebuilding the grid, and finding what each player sees.
void interest_grid(benchmark::State& state) {
  const BotRoom room{state.range()};
  std::vector<EntityId> parts;
  room.world->list_parts(parts);
  Interest interest;
  while (state.KeepRunning()) {
    interest.rebuild(*room.world, parts);
    for (const PlayerId& player : room.players) {
      benchmark::DoNotOptimize(interest.look(interest.outlook({{&player, 1}})).size());
    }
  }
  count(state, "players", state.range());
}

// All that the state feed adds to a tick: a snapshot for each player, against one that is three ticks old.
void delta_snapshots(benchmark::State& state) {
  BotRoom room{state.range()};
  ReplicationState replication{*room.world};
  std::vector<StateFeed> feeds;
  for (const PlayerId& player : room.players) {
    StateFeed& feed = feeds.emplace_back(0, replication);
    while (feed.next_bulk({{&player, 1}})) continue;
  }

  double bytes = 0;
  while (state.KeepRunning()) {
    state.PauseTiming();
    room.step();
    state.ResumeTiming();
    replication.update(room.frame, feeds.front().needs());
    for (std::size_t index = 0; index < feeds.size(); ++index) {
      feeds[index].acknowledge({.through = room.world->tick() - ticks_in_flight});
      for (const BitWriter& datagram : feeds[index].write_live({{&room.players[index], 1}}, SIZE_MAX)) {
        bytes += static_cast<double>(datagram.size()) / 8;
      }
    }
  }
  count(state, "players", state.range());
  state.counters["bytes"] = {bytes / static_cast<double>(feeds.size()), benchmark::Counter::kAvgIterations};
}

// The deepest that a client goes: a copy of the confirmed world, stepped through half a second of its own inputs.
void rollback(benchmark::State& state) {
  constexpr int depth = tick_rate / 2;
  const BotRoom room{state.range()};
  const std::unique_ptr<Simulation> predicted = room.world->clone();
  const FrameData mine{.inputs = {{room.players.front(), pack_bits(saver(walk::Walk::Input{walk::Direction::east}))}}};
  while (state.KeepRunning()) {
    predicted->assign(*room.world);
    for (int tick = 0; tick < depth; ++tick) predicted->step(mine, Certainty::predicted);
  }
  count(state, "ticks", depth);
}

// Unpacking and stepping a minute of history.
void catch_up(benchmark::State& state) {
  constexpr int ticks = 60 * tick_rate;
  BotRoom room{state.range()};
  const std::unique_ptr<Simulation> start = room.world->clone();
  BitWriter history;
  for (int tick = 0; tick < ticks; ++tick) write_frame(history, room.step());

  const std::unique_ptr<Simulation> joiner = start->clone();
  FrameData frame;
  while (state.KeepRunning()) {
    joiner->assign(*start);
    for (BitReader in = history.reader(); in.left() > 0; joiner->step(frame, Certainty::confirmed)) {
      read_frame(in, frame);
    }
  }
  if (hash_world(*joiner) != hash_world(*room.world)) state.SkipWithError("the history led to another world");
  count(state, "ticks", ticks);
  state.counters["bytes"] = static_cast<double>(history.bytes().size());
}

void room_sizes(benchmark::internal::Benchmark* benchmark) {
  benchmark->Arg(10)->Arg(100)->Arg(1000)->Unit(benchmark::kMicrosecond);
}

BENCHMARK(archive_save)->Apply(room_sizes);
BENCHMARK(archive_load)->Apply(room_sizes);
BENCHMARK(interest_grid)->Apply(room_sizes);
BENCHMARK(delta_snapshots)->Apply(room_sizes);
BENCHMARK(rollback)->Apply(room_sizes);
BENCHMARK(catch_up)->Apply(room_sizes);

}  // namespace
