// Keys, secrets and digests, on libsodium.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "netcore/transport.hpp"
#include "transport/random.hpp"
#include "wire/proofs.hpp"

namespace netcore {

/// Key material, wiped when it goes.
struct Secret {
  SecretKey bytes{};

  Secret() = default;
  explicit Secret(const SecretKey& key) : bytes(key) {}
  Secret(const Secret&) = default;
  Secret& operator=(const Secret&) = default;
  ~Secret();
};

SecretKey make_secret_key();
PublicKey public_key_of(const SecretKey& key);

/// Ed25519, with a key pair that follows from `seed`.
using Signature = std::array<std::uint8_t, 64>;
PublicKey signer_of(const SecretKey& seed);
Signature sign(const SecretKey& seed, ByteView message);
bool is_signed_by(const PublicKey& signer, ByteView message, const Signature& signature);

/// A key of its own for each purpose.
Secret subkey(const SecretKey& key, std::string_view purpose);

/// BLAKE2b.
std::array<std::uint8_t, 32> secure_hash(ByteView message);
/// Only a holder of `key` can compute it. Digests made for different purposes tell nothing about each other.
detail::Digest keyed_digest(const SecretKey& key, std::string_view purpose, ByteView message);

/// Encrypts a key for a file that others may read.
Bytes wrap_key(const SecretKey& key, std::string_view purpose, const SecretKey& wrapped);
/// None unless `wrap_key` made these bytes with the same key and purpose.
std::optional<SecretKey> unwrap_key(const SecretKey& key, std::string_view purpose, ByteView bytes);

/// Takes the same time wherever two secrets of one length differ.
bool same_secret(ByteView a, ByteView b);

}  // namespace netcore
