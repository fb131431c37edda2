#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "security/password.hpp"

namespace netcore::detail {

// A room's password, as its journal keeps it. That is also a replay, which anyone may be handed, so both parts are
// useless without the server's key.
struct RoomLock {
  Digest digest{};  // all that a lock from release 1.0 has: it can check a password, but cannot prove it
  Bytes wrapped_key;
};

// The token that another server gave out for a seat, wrapped as a lock's key is.
struct InheritedToken {
  PlayerId player;
  Bytes wrapped;
};

// What one room derives from the server's key: its seats' tokens and its lock.
class RoomKeys {
 public:
  RoomKeys(const SecretKey& server_key, std::uint64_t room_id) : server_key_{server_key}, room_id_{room_id} {}

  [[nodiscard]] std::string token(PlayerId player, std::uint32_t salt) const;
  [[nodiscard]] Digest token_secret(PlayerId player, std::uint32_t salt) const;
  [[nodiscard]] InheritedToken wrap(PlayerId player, const Digest& token_secret) const;
  void inherit(std::span<const InheritedToken> tokens);

  // Stored with the room, to tell whether the server still has the key that its tokens came from.
  [[nodiscard]] Digest fingerprint() const { return digest("key fingerprint", {}); }

  // None for an empty password.
  [[nodiscard]] std::optional<RoomLock> lock(const std::string& password) const;
  [[nodiscard]] RoomLock lock_with_key(const PasswordKey& key) const;
  [[nodiscard]] bool opens(const RoomLock& lock, const std::string& password) const;
  [[nodiscard]] std::optional<PasswordKey> key_of(const RoomLock& lock) const;

 private:
  [[nodiscard]] Digest digest(std::string_view purpose, const std::string& text) const;

  Secret server_key_;
  std::uint64_t room_id_;
  std::map<PlayerId, Digest> inherited_;
};

}  // namespace netcore::detail
