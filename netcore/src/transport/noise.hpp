// The handshake of Noise_NX_25519_ChaChaPoly_SHA256:  -> e   <- e, ee, s, es
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "netcore/transport.hpp"

namespace netcore::noise {

inline constexpr std::size_t key_size = 32;
inline constexpr std::size_t tag_size = 16;
inline constexpr std::size_t reply_size = key_size + (key_size + tag_size) + tag_size;
/// Padded, so that the reply is no larger.
inline constexpr std::size_t request_size = reply_size;

using Request = std::array<std::byte, request_size>;
using Reply = std::array<std::byte, reply_size>;

/// Key material, wiped when it goes.
struct Secret {
  std::array<std::uint8_t, key_size> bytes{};

  Secret() = default;
  explicit Secret(const SecretKey& key) : bytes(key) {}
  Secret(const Secret&) = default;
  Secret& operator=(const Secret&) = default;
  ~Secret();
};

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

struct Introduction {
  SessionKeys keys;
  PublicKey server_key;
};

struct Response {
  SessionKeys keys;
  Reply reply;
};

Request request(const KeyPair& ephemeral);
/// The server's half. None if the request is malformed.
std::optional<Response> respond(ByteView prologue, const KeyPair& identity, ByteView request);
/// The client's half. None unless the reply answers this very request, from a holder of the key that it names.
std::optional<Introduction> finish(ByteView prologue, const KeyPair& ephemeral, ByteView reply);

}  // namespace netcore::noise
