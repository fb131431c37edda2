#include "security/seat_token.hpp"

#include <charconv>

#include "netcore/text.hpp"
#include "security/crypto.hpp"
#include "transport/raw_bytes.hpp"

namespace netcore::detail {
namespace {

constexpr std::string_view token_version = "1-";

}  // namespace

std::string make_token(PlayerId player, const Digest& secret) {
  return std::string{token_version} + std::to_string(player.value) + '-' + to_hex(view_of(secret));
}

TokenProof prove_token(std::string_view token, ByteView handshake_hash) {
  const SecretKey key = secure_hash(view_of(token));
  TokenProof proof{.token_id = keyed_digest(key, "token id", {}),
                   .tag = keyed_digest(key, "token proof", handshake_hash)};
  if (token.starts_with(token_version)) {
    std::from_chars(token.data() + token_version.size(), token.data() + token.size(), proof.player.value);
  }
  return proof;
}

TokenCheck check_token(const TokenProof& proof, std::string_view token, ByteView handshake_hash) {
  const TokenProof genuine = prove_token(token, handshake_hash);
  if (!same_secret(view_of(proof.token_id), view_of(genuine.token_id))) return TokenCheck::other_token;
  return same_secret(view_of(proof.tag), view_of(genuine.tag)) ? TokenCheck::genuine : TokenCheck::forged;
}

}  // namespace netcore::detail
