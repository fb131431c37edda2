// What travels in place of a password or a token. src/security makes and checks these.
#pragma once

#include <array>
#include <cstdint>

#include "netcore/types.hpp"

namespace netcore::detail {

using Digest = std::array<std::uint8_t, 16>;
using PasswordShare = std::array<std::uint8_t, 32>;
using PasswordTag = std::array<std::uint8_t, 32>;

// The server's answer to a client's share.
struct PasswordReply {
  PasswordShare share{};
  PasswordTag tag{};
};

struct TokenProof {
  PlayerId player;
  Digest token_id{};  // tells a token for another seat, which has merely expired, from a false proof
  Digest tag{};       // good for one handshake only
};

}  // namespace netcore::detail
