#include "transport/crypto.hpp"

#include <sodium.h>

#include "transport/raw_bytes.hpp"

namespace netcore {

SecretKey make_secret_key() {
  SecretKey key{};
  random_bytes(std::as_writable_bytes(std::span{key}));
  return key;
}

PublicKey public_key_of(const SecretKey& key) {
  start_sodium();
  PublicKey public_key{};
  crypto_scalarmult_base(public_key.data(), key.data());
  return public_key;
}

// The purpose picks a key of its own, so no split of the same bytes into purpose and message gives the same digest.
Digest keyed_digest(const SecretKey& key, std::string_view purpose, ByteView message) {
  start_sodium();
  SecretKey subkey{};
  crypto_generichash(subkey.data(), subkey.size(), raw(view_of(purpose)), purpose.size(), key.data(), key.size());
  Digest digest{};
  crypto_generichash(digest.data(), digest.size(), raw(message), message.size(), subkey.data(), subkey.size());
  sodium_memzero(subkey.data(), subkey.size());
  return digest;
}

bool same_secret(ByteView a, ByteView b) {
  return a.size() == b.size() && (a.empty() || sodium_memcmp(a.data(), b.data(), a.size()) == 0);
}

}  // namespace netcore
