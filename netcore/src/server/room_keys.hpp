#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "security/password.hpp"

namespace netcore::detail {

// A room's password, as its journal keeps it. That is also a replay, which anyone may be handed, so both parts are
// useless without the server's key.
struct RoomLock {
  Digest digest{};
  Bytes wrapped_key;  // empty in a lock from release 1.0, which can check a password but cannot prove it
};

// What one room derives from the server's key: its seats' tokens and its lock.
class RoomKeys {
 public:
  RoomKeys(const SecretKey& server_key, std::uint64_t room_id) : server_key_{server_key}, room_id_{room_id} {}

  [[nodiscard]] std::string token(PlayerId player, std::uint32_t salt) const;

  // Stored with the room, to tell whether the server still has the key that its tokens came from.
  [[nodiscard]] Digest fingerprint() const { return digest("key fingerprint", {}); }

  // None for an empty password.
  [[nodiscard]] std::optional<RoomLock> lock(const std::string& password) const;
  [[nodiscard]] bool opens(const RoomLock& lock, const std::string& password) const;
  [[nodiscard]] std::optional<PasswordKey> key_of(const RoomLock& lock) const;

 private:
  [[nodiscard]] Digest digest(std::string_view purpose, const std::string& text) const;

  Secret server_key_;
  std::uint64_t room_id_;
};

}  // namespace netcore::detail
