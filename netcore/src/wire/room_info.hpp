#pragma once

#include <cstdint>
#include <string>

#include "netcore/detail/widened.hpp"
#include "netcore/room.hpp"

namespace netcore::detail {

// What never changes in a room. With it and a keyframe, any machine that has the game can go on from there.
struct RoomInfo {
  std::string game;
  std::uint32_t game_version = 0;
  std::uint64_t assets_hash = 0;
  std::string name;      // "LOBBY/ROOM"
  std::uint64_t id = 0;  // random: tokens and resumes are bound to it, not to the name
  int tick_rate = min_tick_rate;
  bool relay = false;
  Bytes settings;

  [[nodiscard]] Duration tick_period() const { return Duration{std::chrono::seconds{1}} / tick_rate; }
  // Whether the world at this tick is hashed, which happens about twice a second.
  [[nodiscard]] bool hashes(Tick tick) const { return tick.value % (tick_rate / 2) == 0; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(game, game_version, assets_hash, name, id);
    widened_field(archive, "tick_rate", tick_rate, min_tick_rate, 60, max_tick_rate);
    archive(relay, settings);
  }
};

}  // namespace netcore::detail
