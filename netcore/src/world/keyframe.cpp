#include "world/keyframe.hpp"

#include "wire/packing.hpp"
#include "world/hit_history.hpp"

namespace netcore::detail {
namespace {

// Version 2 of a keyframe has this and the referee's key before the referee's seed. In version 1 the seed, which is
// random, stands in its place.
constexpr std::uint64_t version_2_mark = 0x6e63'6b65'7900'0002;

void write_core(BitWriter& out, const WorldCore& core) {
  write_value(out, core.tick);
  out.write(core.seed, 64);
  if (core.referee_key) {
    out.write(version_2_mark, 64);
    for (const std::uint64_t half : *core.referee_key) out.write(half, 64);
  }
  out.write(core.referee_seed, 64);
  out.write_natural(core.last_player.value);
  write_roster(out, core.roster);
}

void read_core(BitReader& in, WorldCore& core) {
  core.tick = read_value<Tick>(in);
  core.seed = in.read(64);
  core.referee_seed = in.read(64);
  if (core.referee_seed == version_2_mark) {
    core.referee_key = {in.read(64), in.read(64)};
    core.referee_seed = in.read(64);
  }
  core.last_player = read_value<PlayerId>(in);
  core.roster = read_roster(in);
}

}  // namespace

std::unique_ptr<Simulation> first_world(const Rules& rules, const RoomInfo& room) {
  std::unique_ptr<Simulation> world = rules.make_world(room.settings);
  Dice seeds{room.id};
  world->core().tick_rate = room.tick_rate;
  world->core().relayed = room.relay;
  world->core().seed = seeds.next();
  world->core().referee_seed = seeds.next();
  return world;
}

Bytes save_world(const Simulation& world) {
  BitWriter out;
  write_core(out, world.core());

  std::vector<EntityId> parts;
  world.list_parts(parts);
  out.write_natural(parts.size());
  BitSink sink{out};
  EntityId previous;
  for (const EntityId id : parts) {
    write_next_id(out, std::exchange(previous, id), id);
    world.save_part(id, sink);
  }
  if (world.core().history) world.core().history->write(out);
  return out.to_bytes();
}

std::unique_ptr<Simulation> load_world(const Rules& rules, const RoomInfo& room, ByteView keyframe) {
  if (keyframe.size() > max_world_size) fail_to_decode("the world is larger than 16 MiB");
  std::unique_ptr<Simulation> world = first_world(rules, room);
  BitReader in{keyframe};
  read_core(in, world->core());

  BitSource source{in};
  EntityId id;
  for (std::size_t parts = in.read_count(in.left()); parts > 0; --parts) {
    id = read_next_id(in, id);
    world->load_part(id, source);
  }
  // A game may have gained or lost its `can_be_hit` since the world was saved.
  if (in.left() >= 8) world->core().history = HitHistory::read(in, world->tick());
  if (!world->traits().can_be_hit) world->core().history.reset();
  in.expect_end();
  return world;
}

std::uint32_t hash_keyframe(ByteView keyframe) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const std::byte byte : keyframe) hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3;
  return static_cast<std::uint32_t>(hash ^ hash >> 32U);
}

std::uint32_t hash_world(const Simulation& world) { return hash_keyframe(save_world(world)); }

void write_roster(BitWriter& out, const Roster& roster) {
  out.write_natural(roster.players().size());
  BitSink sink{out};
  Writer writer{sink};
  for (const Player& player : roster.players()) writer(player);
}

Roster read_roster(BitReader& in) {
  Roster roster;
  // A saved world's players are still there on the tick that they make way for new ones.
  for (std::size_t count = in.read_count(2 * std::size_t{max_room_size}); count > 0; --count) {
    roster.put(read_value<Player>(in));
  }
  return roster;
}

}  // namespace netcore::detail
