#include "server/saved_world.hpp"

#include <string>

#include "netcore/text.hpp"
#include "wire/packing.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {
namespace {

constexpr std::uint32_t signature = 0x6e637377;
constexpr std::uint64_t format_version = 1;

void write_checked(BitWriter& out, ByteView bytes) {
  out.write(hash_keyframe(bytes), 32);
  out.write_natural(bytes.size());
  out.write_bytes(bytes);
}

Bytes read_checked(BitReader& in) {
  const std::uint64_t hash = in.read(32);
  Bytes bytes(in.read_count(in.left() / 8));
  in.read_bytes(bytes);
  if (hash_keyframe(bytes) != hash) throw DecodeError{"the saved world is damaged"};
  return bytes;
}

}  // namespace

Bytes export_world(const RoomInfo& room, const Simulation& world) {
  BitWriter out;
  out.write(signature, 32);
  out.write_natural(format_version);
  write_value(out, room.game);
  write_value(out, room.game_version);
  write_checked(out, room.settings);
  write_checked(out, save_world(world));
  return out.to_bytes();
}

SavedWorld import_world(GameId game, ByteView saved) {
  BitReader in{saved};
  if (in.read(32) != signature) throw DecodeError{"this is not a saved world"};
  if (const std::uint64_t format = in.read_natural(); format != format_version) {
    throw DecodeError{"the world was saved in format " + std::to_string(format) + ", which this netcore cannot read"};
  }
  const auto name = read_value<std::string>(in);
  const auto version = read_value<std::uint32_t>(in);
  if (GameId{name, version} != game) {
    throw DecodeError{"the world was saved by " + in_quotes(name) + " version " + std::to_string(version) +
                      ", and the lobby runs " + in_quotes(game.name) + " version " + std::to_string(game.version)};
  }

  SavedWorld world;
  world.settings = read_checked(in);
  world.keyframe = read_checked(in);
  in.expect_end();
  return world;
}

}  // namespace netcore::detail
