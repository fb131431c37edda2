#include "security/noise.hpp"

#include <sodium.h>

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "security/crypto.hpp"
#include "transport/raw_bytes.hpp"

namespace netcore::noise {
namespace {

constexpr std::string_view protocol_name = "Noise_NX_25519_ChaChaPoly_SHA256";
static_assert(protocol_name.size() == crypto_hash_sha256_BYTES, "a name of this length is the first hash as it is");

using Nonce = std::array<std::uint8_t, crypto_aead_chacha20poly1305_ietf_NPUBBYTES>;

Nonce spell(std::uint64_t number) {
  Nonce nonce{};
  for (std::size_t place = 0; place < sizeof number; ++place) {
    nonce.at(4 + place) = static_cast<std::uint8_t>(number >> (8 * place));
  }
  return nonce;
}

Secret hmac(const Secret& key, std::initializer_list<ByteView> parts) {
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, key.bytes.data(), key.bytes.size());
  for (const ByteView part : parts) crypto_auth_hmacsha256_update(&state, raw(part), part.size());
  Secret result;
  crypto_auth_hmacsha256_final(&state, result.bytes.data());
  sodium_memzero(&state, sizeof state);
  return result;
}

PublicKey key_at_start(ByteView message) {
  PublicKey key{};
  std::copy_n(raw(message), key.size(), key.begin());
  return key;
}

/// The specification's SymmetricState. In NX each key encrypts one thing, so every nonce here is 0.
class Transcript {
 public:
  Transcript(ByteView prologue, ByteView request) {
    std::copy(protocol_name.begin(), protocol_name.end(), hash_.begin());
    chain_.bytes = hash_;
    mix_hash(prologue);
    mix_hash(request.first(key_size));
    mix_hash(request.subspan(key_size));
  }

  void mix_hash(ByteView data) {
    crypto_hash_sha256_state state;
    crypto_hash_sha256_init(&state);
    crypto_hash_sha256_update(&state, hash_.data(), hash_.size());
    crypto_hash_sha256_update(&state, raw(data), data.size());
    crypto_hash_sha256_final(&state, hash_.data());
  }

  /// Fails for a public key that would make the shared secret known to all.
  [[nodiscard]] bool mix_exchange(const KeyPair& mine, const PublicKey& theirs) {
    Secret shared;
    if (crypto_scalarmult(shared.bytes.data(), mine.secret.bytes.data(), theirs.data()) != 0) return false;
    std::tie(chain_, key_) = derive(view_of(shared.bytes));
    return true;
  }

  void seal(ByteView plain, std::span<std::byte> sealed) {
    encrypt(key_, 0, view_of(hash_), plain, sealed);
    mix_hash(sealed);
  }

  [[nodiscard]] bool open(ByteView sealed, std::span<std::byte> plain) {
    if (!decrypt(key_, 0, view_of(hash_), sealed, plain)) return false;
    mix_hash(sealed);
    return true;
  }

  [[nodiscard]] const auto& hash() const { return hash_; }
  /// The client's sending key, then the server's.
  [[nodiscard]] std::pair<Secret, Secret> split() const { return derive({}); }

 private:
  [[nodiscard]] std::pair<Secret, Secret> derive(ByteView input) const {
    const Secret seed = hmac(chain_, {input});
    const Secret first = hmac(seed, {view_of(std::array{std::byte{1}})});
    return {first, hmac(seed, {view_of(first.bytes), view_of(std::array{std::byte{2}})})};
  }

  std::array<std::uint8_t, crypto_hash_sha256_BYTES> hash_{};
  Secret chain_;
  Secret key_;
};

}  // namespace

KeyPair::KeyPair(const SecretKey& key) : secret(key), public_key(public_key_of(key)) {}

void encrypt(const Secret& key, std::uint64_t nonce, ByteView context, ByteView plain, std::span<std::byte> sealed) {
  crypto_aead_chacha20poly1305_ietf_encrypt(writable_raw(sealed), nullptr, raw(plain), plain.size(), raw(context),
                                            context.size(), nullptr, spell(nonce).data(), key.bytes.data());
}

bool decrypt(const Secret& key, std::uint64_t nonce, ByteView context, ByteView sealed, std::span<std::byte> plain) {
  return sealed.size() == plain.size() + tag_size &&
         crypto_aead_chacha20poly1305_ietf_decrypt(writable_raw(plain), nullptr, nullptr, raw(sealed), sealed.size(),
                                                   raw(context), context.size(), spell(nonce).data(),
                                                   key.bytes.data()) == 0;
}

Request request(const KeyPair& ephemeral) {
  Request message{};
  std::copy_n(view_of(ephemeral.public_key).begin(), key_size, message.begin());
  return message;
}

std::optional<Response> respond(ByteView prologue, const KeyPair& identity, ByteView request) {
  if (request.size() != request_size) return std::nullopt;
  Transcript transcript{prologue, request};
  const PublicKey client = key_at_start(request);
  const KeyPair ephemeral{make_secret_key()};
  Response response{};
  const std::span<std::byte> reply{response.reply};

  std::copy_n(view_of(ephemeral.public_key).begin(), key_size, reply.begin());
  transcript.mix_hash(reply.first(key_size));
  if (!transcript.mix_exchange(ephemeral, client)) return std::nullopt;
  transcript.seal(view_of(identity.public_key), reply.subspan(key_size, key_size + tag_size));
  if (!transcript.mix_exchange(identity, client)) return std::nullopt;
  transcript.seal({}, reply.last(tag_size));

  response.handshake = {transcript.hash(), identity.public_key};
  std::tie(response.keys.receiving, response.keys.sending) = transcript.split();
  return response;
}

std::optional<Introduction> finish(ByteView prologue, const KeyPair& ephemeral, ByteView reply) {
  if (reply.size() != reply_size) return std::nullopt;
  Transcript transcript{prologue, request(ephemeral)};
  Introduction result{};
  PublicKey& server_key = result.handshake.server_key;

  transcript.mix_hash(reply.first(key_size));
  const bool proven =
      transcript.mix_exchange(ephemeral, key_at_start(reply)) &&
      transcript.open(reply.subspan(key_size, key_size + tag_size), std::as_writable_bytes(std::span{server_key})) &&
      transcript.mix_exchange(ephemeral, server_key) && transcript.open(reply.last(tag_size), {});
  if (!proven) return std::nullopt;

  result.handshake.hash = transcript.hash();
  std::tie(result.keys.sending, result.keys.receiving) = transcript.split();
  return result;
}

}  // namespace netcore::noise
