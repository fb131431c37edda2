// Keys, secrets and digests, on libsodium.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "netcore/transport.hpp"
#include "transport/random.hpp"

namespace netcore {

using Digest = std::array<std::uint8_t, 16>;

SecretKey make_secret_key();
PublicKey public_key_of(const SecretKey& key);

/// Only a holder of `key` can compute it. Digests made for different purposes tell nothing about each other.
Digest keyed_digest(const SecretKey& key, std::string_view purpose, ByteView message);

/// Takes the same time wherever two secrets of one length differ.
bool same_secret(ByteView a, ByteView b);

}  // namespace netcore
