// A world that a program stores. Unlike a keyframe on the wire, it must say for itself what it is.
#pragma once

#include <memory>

#include "netcore/detail/simulation.hpp"
#include "wire/room_info.hpp"

namespace netcore::detail {

struct SavedWorld {
  Bytes settings;
  Bytes keyframe;
};

Bytes export_world(const RoomInfo& room, const Simulation& world);
// Throws DecodeError.
SavedWorld import_world(GameId game, ByteView saved);

}  // namespace netcore::detail
