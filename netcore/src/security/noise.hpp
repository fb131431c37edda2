// The handshake of Noise_NX_25519_ChaChaPoly_SHA256:  -> e   <- e, ee, s, es
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "security/crypto.hpp"

namespace netcore::noise {

inline constexpr std::size_t key_size = 32;
inline constexpr std::size_t tag_size = 16;
inline constexpr std::size_t reply_size = key_size + (key_size + tag_size) + tag_size;
/// Padded, so that the reply is no larger.
inline constexpr std::size_t request_size = reply_size;

using Request = std::array<std::byte, request_size>;
using Reply = std::array<std::byte, reply_size>;

struct KeyPair {
  explicit KeyPair(const SecretKey& key);

  Secret secret;
  PublicKey public_key;
};

struct SessionKeys {
  Secret sending;
  Secret receiving;
};

/// `sealed` is `tag_size` longer than `plain`.
void encrypt(const Secret& key, std::uint64_t nonce, ByteView context, ByteView plain, std::span<std::byte> sealed);
[[nodiscard]] bool decrypt(const Secret& key, std::uint64_t nonce, ByteView context, ByteView sealed,
                           std::span<std::byte> plain);

/// What both ends know once a handshake is done.
struct Handshake {
  std::array<std::uint8_t, 32> hash{};  ///< No other handshake has it, so a proof that covers it fits no other link.
  PublicKey server_key{};
};

struct Introduction {
  SessionKeys keys;
  Handshake handshake;
};

struct Response {
  SessionKeys keys;
  Handshake handshake;
  Reply reply;
};

Request request(const KeyPair& ephemeral);
/// The server's half. None if the request is malformed.
std::optional<Response> respond(ByteView prologue, const KeyPair& identity, ByteView request);
/// The client's half. None unless the reply answers this very request, from a holder of the key that it names.
std::optional<Introduction> finish(ByteView prologue, const KeyPair& ephemeral, ByteView reply);

}  // namespace netcore::noise
