#include "server/room_keys.hpp"

#include <algorithm>

#include "security/crypto.hpp"
#include "security/seat_token.hpp"
#include "transport/raw_bytes.hpp"

namespace netcore::detail {
namespace {

constexpr std::string_view lock_purpose = "room password";
constexpr std::string_view wrapping_purpose = "room password key";
constexpr std::string_view inheriting_purpose = "inherited token";

}  // namespace

std::string RoomKeys::token(PlayerId player, std::uint32_t salt) const {
  return make_token(player, token_secret(player, salt));
}

Digest RoomKeys::token_secret(PlayerId player, std::uint32_t salt) const {
  if (const auto given = inherited_.find(player); given != inherited_.end()) return given->second;
  return digest("seat token", std::to_string(player.value) + ':' + std::to_string(salt));
}

InheritedToken RoomKeys::wrap(PlayerId player, const Digest& token_secret) const {
  SecretKey padded{};
  std::ranges::copy(token_secret, padded.begin());
  return {player, wrap_key(server_key_.bytes, inheriting_purpose, padded)};
}

void RoomKeys::inherit(std::span<const InheritedToken> tokens) {
  for (const auto& [player, wrapped] : tokens) {
    const std::optional<SecretKey> padded = unwrap_key(server_key_.bytes, inheriting_purpose, wrapped);
    if (padded) std::copy_n(padded->begin(), sizeof(Digest), inherited_[player].begin());
  }
}

std::optional<RoomLock> RoomKeys::lock(const std::string& password) const {
  if (password.empty()) return std::nullopt;
  return lock_with_key(password_key(password));
}

RoomLock RoomKeys::lock_with_key(const PasswordKey& key) const {
  return {.wrapped_key = wrap_key(server_key_.bytes, wrapping_purpose, key)};
}

bool RoomKeys::opens(const RoomLock& lock, const std::string& password) const {
  if (const std::optional<PasswordKey> key = key_of(lock))
    return same_secret(view_of(*key), view_of(password_key(password)));
  return same_secret(view_of(lock.digest), view_of(digest(lock_purpose, password)));
}

std::optional<PasswordKey> RoomKeys::key_of(const RoomLock& lock) const {
  return unwrap_key(server_key_.bytes, wrapping_purpose, lock.wrapped_key);
}

Digest RoomKeys::digest(std::string_view purpose, const std::string& text) const {
  return keyed_digest(server_key_.bytes, purpose, view_of(std::to_string(room_id_) + ':' + text));
}

}  // namespace netcore::detail
