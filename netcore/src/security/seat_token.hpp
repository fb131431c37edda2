// A token gives a seat back. It crosses the network once, to its player, who from then on only proves to have it.
#pragma once

#include <string>
#include <string_view>

#include "wire/proofs.hpp"

namespace netcore::detail {

// Programs store tokens, so this form must stay.
std::string make_token(PlayerId player, const Digest& secret);
// Any text will do: one that is no token proves nothing.
TokenProof prove_token(std::string_view token, ByteView handshake_hash);

enum class TokenCheck : std::uint8_t { genuine, other_token, forged };
TokenCheck check_token(const TokenProof& proof, std::string_view token, ByteView handshake_hash);

}  // namespace netcore::detail
