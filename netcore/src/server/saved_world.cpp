#include "server/saved_world.hpp"

#include <string>

#include "wire/packing.hpp"
#include "world/field_list.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {
namespace {

constexpr std::uint32_t signature = 0x6e637377;
constexpr std::uint64_t format_version = 1;

}  // namespace

Bytes export_world(const RoomInfo& room, const Simulation& world) {
  const Bytes keyframe = save_world(world);
  BitWriter out;
  out.write(signature, 32);
  out.write_natural(format_version);
  write_value(out, room.game);
  write_value(out, room.game_version);
  out.write(hash_keyframe(keyframe), 32);
  out.write_natural(keyframe.size());
  out.write_bytes(keyframe);
  return out.to_bytes();
}

std::unique_ptr<Simulation> import_world(const Rules& rules, const RoomInfo& room, ByteView saved) {
  BitReader in{saved};
  if (in.read(32) != signature) throw DecodeError{"this is not a saved world"};
  if (const std::uint64_t format = in.read_natural(); format != format_version) {
    throw DecodeError{"the world was saved in format " + std::to_string(format) + ", which this netcore cannot read"};
  }
  const auto game = read_value<std::string>(in);
  const auto version = read_value<std::uint32_t>(in);
  if (game != room.game || version != room.game_version) {
    throw DecodeError{"the world was saved by " + in_quotes(game) + " version " + std::to_string(version) +
                      ", and the lobby runs " + in_quotes(room.game) + " version " + std::to_string(room.game_version)};
  }

  const std::uint64_t hash = in.read(32);
  Bytes keyframe(in.read_count(in.left() / 8));
  in.read_bytes(keyframe);
  in.expect_end();
  if (hash_keyframe(keyframe) != hash) throw DecodeError{"the saved world is damaged"};
  return load_world(rules, room, keyframe);
}

}  // namespace netcore::detail
