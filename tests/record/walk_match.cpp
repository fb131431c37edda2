#include "walk_match.hpp"

#include <utility>

#include "record/replay_writer.hpp"

namespace record_test {

using namespace netcore;
using namespace netcore::detail;

const Rules& walk_rules() {
  static const std::shared_ptr<const Rules> rules = make_rules(walk::Walk{});
  return *rules;
}

WalkMatch::WalkMatch(int players, std::string name, std::uint64_t seed, walk::Map map)
    : room{.game = std::string{walk::Walk::id.name},
           .game_version = walk::Walk::id.version,
           .name = std::move(name),
           .id = seed,
           .tick_rate = 20,
           .settings = to_bytes(walk::Walk::Settings{.map = std::move(map)})},
      world{first_world(walk_rules(), room)},
      hashes_{hash_world(*world)} {
  for (Dice dice{seed}; std::ssize(bots_) < players;) bots_.emplace_back(dice.next());
}

const FrameData& WalkMatch::step() {
  frame_.clear();
  if (!room.relay && room.hashes(world->tick())) frame_.hash = hash_world(*world);
  take_inputs();
  if (const std::uint32_t joined = world->core().last_player.value; joined < bots_.size()) {
    frame_.joins.push_back({{joined + 1}, "bot " + std::to_string(joined + 1)});
  }
  world->step(frame_, Certainty::confirmed);
  hashes_.resize(static_cast<std::size_t>(world->tick().value));
  hashes_.push_back(hash_world(*world));
  return frame_;
}

void WalkMatch::take_inputs() {
  for (const Player& player : world->core().roster.players()) {
    Packed input = pack_bits(saver(bots_[player.id.value - 1].input_at(world->tick(), room.tick_rate)));
    if (input == world->held_input(player.id)) continue;
    frame_.inputs.push_back({player.id, std::move(input)});
    if (lags) frame_.lags.push_back({player.id, 300 + 190 * player.id.value});
  }
}

void WalkMatch::record(const std::string& path, int ticks) {
  ReplayWriter writer{path, room};
  writer.restart(*world);
  play(ticks, writer);
}

void WalkMatch::corrupt() const {
  auto& typed = const_cast<walk::World&>(*world_in<walk::Walk>(world.get()));
  std::get<walk::Walker>(*typed.find(walk::walker_id({1}))).position.x += Fixed{1};
}

std::uint32_t WalkMatch::hash_at(Tick tick) const { return hashes_.at(static_cast<std::size_t>(tick.value)); }

}  // namespace record_test
