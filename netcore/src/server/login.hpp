#pragma once

#include <memory>
#include <optional>

#include "security/password.hpp"
#include "wire/messages.hpp"

namespace netcore::detail {

// A client's first messages: its protocol version, its game, and its proof of the server's password.
class Login {
 public:
  struct Secrets {
    std::optional<PasswordKey> password;
    std::optional<PasswordKey> fleet;
  };

  // `handshake_hash` is empty on a link without encryption.
  explicit Login(ByteView handshake_hash) : handshake_hash_(handshake_hash.begin(), handshake_hash.end()) {}

  // Call with each message until it `is_done`. Returns the answer, if there is one. Throws a Refusal.
  std::optional<ServerMessage> receive(const ClientMessage& message, const Secrets& secrets);

  [[nodiscard]] bool has_greeted() const { return step_ != Step::hello; }
  [[nodiscard]] bool awaits_proof() const { return step_ == Step::proof; }
  [[nodiscard]] bool is_done() const { return step_ == Step::done; }
  [[nodiscard]] const msg::Login& game() const { return game_; }
  [[nodiscard]] const std::optional<PasswordKey>& password() const { return password_; }
  [[nodiscard]] bool is_of_fleet() const { return game_.role == msg::Login::Role::fleet; }
  [[nodiscard]] std::string name_of_secret() const { return is_of_fleet() ? "fleet secret" : "password"; }
  // What all of this client's proofs are bound to.
  [[nodiscard]] ByteView handshake_hash() const { return handshake_hash_; }

 private:
  enum class Step : std::uint8_t { hello, login, proof, done };

  void greet(const msg::Hello& hello);
  ServerMessage log_in(const msg::Login& login, const Secrets& secrets);
  ServerMessage check(const msg::PasswordProof& proof);

  Bytes handshake_hash_;
  Step step_ = Step::hello;
  msg::Login game_;
  std::optional<PasswordKey> password_;  // that it was asked for
  std::unique_ptr<cpace::Outcome> exchange_;
};

}  // namespace netcore::detail
