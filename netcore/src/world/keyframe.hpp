// Whole worlds as bytes.
#pragma once

#include <cstdint>
#include <memory>

#include "netcore/detail/simulation.hpp"
#include "wire/bits.hpp"
#include "wire/room_info.hpp"

namespace netcore::detail {

// A world at tick 0 with nothing in it. The seeds are those that the clients of a relay room agree on.
// Throws DecodeError if the settings are not the game's.
std::unique_ptr<Simulation> first_world(const Rules& rules, const RoomInfo& room);

Bytes save_world(const Simulation& world);
// Throws DecodeError.
std::unique_ptr<Simulation> load_world(const Rules& rules, const RoomInfo& room, ByteView keyframe);

// To find a desync or a damaged file. It is easy to forge.
std::uint32_t hash_keyframe(ByteView keyframe);
std::uint32_t hash_world(const Simulation& world);

void write_roster(BitWriter& out, const Roster& roster);
Roster read_roster(BitReader& in);

}  // namespace netcore::detail
