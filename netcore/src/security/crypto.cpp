#include "security/crypto.hpp"

#include <sodium.h>

#include "transport/raw_bytes.hpp"

namespace netcore {
namespace {

constexpr std::size_t wrap_nonce_size = crypto_secretbox_NONCEBYTES;
constexpr std::size_t wrapped_size = wrap_nonce_size + crypto_secretbox_MACBYTES + sizeof(SecretKey);

struct SigningPair {
  explicit SigningPair(const SecretKey& seed) {
    start_sodium();
    crypto_sign_seed_keypair(signer.data(), secret.data(), seed.data());
  }
  SigningPair(const SigningPair&) = delete;
  SigningPair& operator=(const SigningPair&) = delete;
  ~SigningPair() { sodium_memzero(secret.data(), secret.size()); }

  PublicKey signer{};
  std::array<std::uint8_t, crypto_sign_SECRETKEYBYTES> secret{};
};

}  // namespace

PublicKey signer_of(const SecretKey& seed) { return SigningPair{seed}.signer; }

Signature sign(const SecretKey& seed, ByteView message) {
  Signature signature{};
  crypto_sign_detached(signature.data(), nullptr, raw(message), message.size(), SigningPair{seed}.secret.data());
  return signature;
}

bool is_signed_by(const PublicKey& signer, ByteView message, const Signature& signature) {
  start_sodium();
  return crypto_sign_verify_detached(signature.data(), raw(message), message.size(), signer.data()) == 0;
}

// With a key for each purpose, no split of the same bytes into purpose and message gives the same digest.
Secret subkey(const SecretKey& key, std::string_view purpose) {
  start_sodium();
  Secret result;
  crypto_generichash(result.bytes.data(), result.bytes.size(), raw(view_of(purpose)), purpose.size(), key.data(),
                     key.size());
  return result;
}

Secret::~Secret() { sodium_memzero(bytes.data(), bytes.size()); }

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

std::array<std::uint8_t, 32> secure_hash(ByteView message) {
  start_sodium();
  std::array<std::uint8_t, 32> hash{};
  crypto_generichash(hash.data(), hash.size(), raw(message), message.size(), nullptr, 0);
  return hash;
}

detail::Digest keyed_digest(const SecretKey& key, std::string_view purpose, ByteView message) {
  const Secret own = subkey(key, purpose);
  detail::Digest digest{};
  crypto_generichash(digest.data(), digest.size(), raw(message), message.size(), own.bytes.data(), own.bytes.size());
  return digest;
}

Bytes wrap_key(const SecretKey& key, std::string_view purpose, const SecretKey& wrapped) {
  Bytes bytes(wrapped_size);
  random_bytes(std::span{bytes}.first(wrap_nonce_size));
  crypto_secretbox_easy(writable_raw(std::span{bytes}.subspan(wrap_nonce_size)), wrapped.data(), wrapped.size(),
                        raw(bytes), subkey(key, purpose).bytes.data());
  return bytes;
}

std::optional<SecretKey> unwrap_key(const SecretKey& key, std::string_view purpose, ByteView bytes) {
  if (bytes.size() != wrapped_size) return std::nullopt;
  const ByteView box = bytes.subspan(wrap_nonce_size);
  SecretKey wrapped{};
  const int status =
      crypto_secretbox_open_easy(wrapped.data(), raw(box), box.size(), raw(bytes), subkey(key, purpose).bytes.data());
  return status == 0 ? std::optional{wrapped} : std::nullopt;
}

bool same_secret(ByteView a, ByteView b) {
  return a.size() == b.size() && (a.empty() || sodium_memcmp(a.data(), b.data(), a.size()) == 0);
}

}  // namespace netcore
