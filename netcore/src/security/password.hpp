// How netcore uses CPace: the client initiates, and the exchange is bound to its link's handshake.
#pragma once

#include <optional>
#include <string_view>

#include "security/cpace.hpp"

namespace netcore::detail {

// All that a server needs of a password to prove that it knows it.
using PasswordKey = SecretKey;
PasswordKey password_key(std::string_view password);

enum class PasswordFor : std::uint8_t { server, room };

cpace::Party start_password_exchange(PasswordFor purpose, std::string_view password, ByteView handshake_hash);
// The client's tag, or none if the reply does not prove the same password.
std::optional<PasswordTag> check_password_reply(const cpace::Party& client, const PasswordReply& reply);

struct PasswordAnswer {
  PasswordReply reply;
  cpace::Outcome outcome;
};
// The server's half. None for a share that no true client makes.
std::optional<PasswordAnswer> answer_password_share(PasswordFor purpose, const PasswordKey& key,
                                                    const PasswordShare& share, ByteView handshake_hash);

}  // namespace netcore::detail
