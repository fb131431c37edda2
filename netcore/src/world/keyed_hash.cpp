#include "world/keyed_hash.hpp"

#include <sodium/crypto_shorthash_siphash24.h>

namespace netcore::detail {

std::uint64_t keyed_hash(const std::array<std::uint64_t, 2>& key, const std::array<std::uint64_t, 2>& message) {
  static_assert(sizeof key == crypto_shorthash_siphash24_KEYBYTES);
  std::uint64_t hash = 0;
  crypto_shorthash_siphash24(reinterpret_cast<unsigned char*>(&hash), reinterpret_cast<const unsigned char*>(&message),
                             sizeof message, reinterpret_cast<const unsigned char*>(&key));
  return hash;
}

}  // namespace netcore::detail
