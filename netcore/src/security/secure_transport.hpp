// Encryption around any transport: Noise_NX_25519_ChaChaPoly_SHA256.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>

#include "security/secure_layer.hpp"

namespace netcore {

struct SecureOptions {
  Duration handshake_timeout = std::chrono::seconds{10};
  std::uint32_t handshakes_per_second = 64;  ///< Per address, whatever the port.
  bool exempt_loopback = true;               ///< Whether loopback is free of that limit.
};

/// A link is `connected` only once its handshake is done. A peer that fails it causes no event.
std::unique_ptr<SecureLayer> secure_server(std::unique_ptr<Transport> inner, const SecretKey& key,
                                           SecureOptions options = {});

/// A server with another key than `pin`, another version or no encryption gives `closed` with a `fault`.
std::unique_ptr<SecureLayer> secure_client(std::unique_ptr<Transport> inner, std::optional<PublicKey> pin);

/// Whether a control message on a link without encryption comes from a peer that encrypts. A server answers it with
/// any control message whose first byte is below 0x80; a client learns from it that the server demands encryption.
bool looks_like_handshake(ByteView first_message);

}  // namespace netcore
