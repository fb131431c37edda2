#include "server/room_keys.hpp"

#include "security/crypto.hpp"
#include "security/seat_token.hpp"
#include "transport/raw_bytes.hpp"

namespace netcore::detail {
namespace {

constexpr std::string_view lock_purpose = "room password";
constexpr std::string_view wrapping_purpose = "room password key";

}  // namespace

std::string RoomKeys::token(PlayerId player, std::uint32_t salt) const {
  return make_token(player, digest("seat token", std::to_string(player.value) + ':' + std::to_string(salt)));
}

std::optional<RoomLock> RoomKeys::lock(const std::string& password) const {
  if (password.empty()) return std::nullopt;
  return RoomLock{digest(lock_purpose, password),
                  wrap_key(server_key_.bytes, wrapping_purpose, password_key(password))};
}

bool RoomKeys::opens(const RoomLock& lock, const std::string& password) const {
  return same_secret(view_of(lock.digest), view_of(digest(lock_purpose, password)));
}

std::optional<PasswordKey> RoomKeys::key_of(const RoomLock& lock) const {
  return unwrap_key(server_key_.bytes, wrapping_purpose, lock.wrapped_key);
}

Digest RoomKeys::digest(std::string_view purpose, const std::string& text) const {
  return keyed_digest(server_key_.bytes, purpose, view_of(std::to_string(room_id_) + ':' + text));
}

}  // namespace netcore::detail
