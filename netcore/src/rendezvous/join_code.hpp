// A join code is 50 bits of the hash of a signing key. That key signs the host's own, so a guest who has the code can
// tell the true host from any other, whatever the rendezvous server says.
#pragma once

#include <cstdint>
#include <string>

#include "security/crypto.hpp"

namespace netcore::detail {

enum class JoinCode : std::uint64_t {};

std::string to_string(JoinCode code);
// Throws std::invalid_argument.
JoinCode read_join_code(std::string_view typed);
bool means_any_game(std::string_view typed);

// Who hosts a code's game.
struct HostCertificate {
  PublicKey signer{};
  PublicKey server_key{};
  std::uint32_t term = 0;  // rises with each host that takes the game over
  Signature signature{};

  [[nodiscard]] JoinCode code() const;
  [[nodiscard]] bool is_genuine() const;

  friend bool operator==(const HostCertificate&, const HostCertificate&) = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(signer, server_key, term, signature);
  }
};

// The right to host under a code.
struct CodeOwnership {
  SecretKey seed{};
  std::uint32_t term = 0;

  [[nodiscard]] HostCertificate certify(const PublicKey& server_key) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(seed, term);
  }
};

}  // namespace netcore::detail
