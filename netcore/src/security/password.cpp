#include "security/password.hpp"

#include "security/crypto.hpp"
#include "transport/raw_bytes.hpp"

namespace netcore::detail {
namespace {

cpace::Party party(cpace::Role role, PasswordFor purpose, const PasswordKey& key, ByteView handshake_hash) {
  const std::string_view channel = purpose == PasswordFor::server ? "netcore server" : "netcore room";
  return {role, {.password = view_of(key), .channel = view_of(channel), .session = handshake_hash}};
}

}  // namespace

PasswordKey password_key(std::string_view password) { return secure_hash(view_of(password)); }

cpace::Party start_password_exchange(PasswordFor purpose, std::string_view password, ByteView handshake_hash) {
  return party(cpace::Role::initiator, purpose, password_key(password), handshake_hash);
}

std::optional<PasswordTag> check_password_reply(const cpace::Party& client, const PasswordReply& reply) {
  const std::optional<cpace::Outcome> outcome = client.finish(reply.share);
  return outcome && outcome->is_confirmed_by(reply.tag) ? std::optional{outcome->ours} : std::nullopt;
}

std::optional<PasswordAnswer> answer_password_share(PasswordFor purpose, const PasswordKey& key,
                                                    const PasswordShare& share, ByteView handshake_hash) {
  const cpace::Party server = party(cpace::Role::responder, purpose, key, handshake_hash);
  const std::optional<cpace::Outcome> outcome = server.finish(share);
  if (!outcome) return std::nullopt;
  return PasswordAnswer{{server.share(), outcome->ours}, *outcome};
}

}  // namespace netcore::detail
