#pragma once

#include <optional>
#include <string>

#include "netcore/room.hpp"
#include "transport/crypto.hpp"

namespace netcore::detail {

// How a room is run, as its journal keeps it. Anyone may be handed that as a replay, so it holds no password.
struct RoomCharter {
  RoomOptions options;
  std::optional<Digest> lock;
  bool has_creator = false;  // who is its first player

  // Takes the password out of the options, and makes the lock from it.
  static RoomCharter of(RoomOptions options, const SecretKey& key, std::uint64_t room_id, bool has_creator);
  // Throws DecodeError.
  static RoomCharter load(ByteView bytes);

  // The lock stays, unless the options have a password.
  [[nodiscard]] RoomCharter with(RoomOptions changed, const SecretKey& key, std::uint64_t room_id) const;
  // Under a lobby whose options may have changed: only the room's own lock, and its choices within them, stay.
  [[nodiscard]] RoomCharter under(RoomOptions lobby, const SecretKey& key, std::uint64_t room_id) const;
  // Leaves out a lock that is only the lobby's, so that a resumed room follows the lobby's password.
  [[nodiscard]] Bytes save(const RoomOptions& lobby, const SecretKey& key, std::uint64_t room_id) const;
  [[nodiscard]] bool opens_with(const std::string& password, const SecretKey& key, std::uint64_t room_id) const;
};

// Empty if the lobby allows all of these modes.
std::string fault_in_modes(Mode modes, const RoomOptions& lobby);
// Empty if a room can run with these options, and they give away nothing that the lobby keeps secret.
std::string fault_in(const RoomOptions& options, const RoomOptions& lobby = {});

// A seat's token names its player, and proves with the server's key that it was given out for this very seat.
std::string seat_token(const SecretKey& key, std::uint64_t room_id, PlayerId player, std::uint32_t salt);
// Whom a token claims to be for, or nobody. Only `seat_token` of that player's seat can tell whether it is genuine.
PlayerId player_of_token(const std::string& token);

}  // namespace netcore::detail
