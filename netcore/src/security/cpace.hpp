// CPace (draft-irtf-cfrg-cpace) on ristretto255 and SHA-512. Two parties show each other that they know a password.
// One that does not gets a single guess, and nothing to try others against.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "security/crypto.hpp"
#include "wire/proofs.hpp"

namespace netcore::cpace {

using detail::PasswordShare;
using detail::PasswordTag;
using SessionKey = std::array<std::uint8_t, 64>;

enum class Role : std::uint8_t { initiator, responder };

/// What both parties must agree on. The draft calls these PRS, CI and sid.
struct Context {
  ByteView password;
  ByteView channel;
  ByteView session;
};

struct Outcome {
  SessionKey key;    ///< The draft's ISK.
  PasswordTag ours;  ///< The tags show that both have the same key.
  PasswordTag theirs;

  [[nodiscard]] bool is_confirmed_by(const PasswordTag& tag) const;
};

/// One party's half of one exchange.
class Party {
 public:
  Party(Role role, const Context& context);
  /// For test vectors.
  Party(Role role, const Context& context, const SecretKey& scalar);

  [[nodiscard]] const PasswordShare& share() const { return share_; }
  /// None if the other party's share is no element of the group, or is its identity.
  [[nodiscard]] std::optional<Outcome> finish(const PasswordShare& other) const;

 private:
  Role role_;
  Bytes session_;
  Secret scalar_;
  PasswordShare share_{};
};

}  // namespace netcore::cpace
