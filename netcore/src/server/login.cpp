#include "server/login.hpp"

#include <string>

#include "server/option_checks.hpp"
#include "server/refusal.hpp"

namespace netcore::detail {

std::optional<ServerMessage> Login::receive(const ClientMessage& message, const Secrets& secrets) {
  if (const auto* hello = std::get_if<msg::Hello>(&message); hello && step_ == Step::hello) {
    greet(*hello);
    return std::nullopt;
  }
  if (const auto* login = std::get_if<msg::Login>(&message); login && step_ == Step::login) {
    return log_in(*login, secrets);
  }
  if (const auto* proof = std::get_if<msg::PasswordProof>(&message); proof && awaits_proof()) return check(*proof);
  throw Refusal{Reason::bad_request, "a client must first say hello and log in"};
}

void Login::greet(const msg::Hello& hello) {
  if (hello.protocol != protocol_version) {
    throw Refusal{Reason::version_mismatch, "the server speaks protocol version " + std::to_string(protocol_version) +
                                                ", and this client version " + std::to_string(hello.protocol)};
  }
  step_ = Step::login;
}

ServerMessage Login::log_in(const msg::Login& login, const Secrets& secrets) {
  if (auto fault = fault_in_name("game", login.game, Limits{}); !fault.empty()) {
    throw Refusal{Reason::bad_request, std::move(fault)};
  }
  game_ = login;
  const std::optional<PasswordKey>& password = is_of_fleet() ? secrets.fleet : secrets.password;
  if (is_of_fleet() && !password) throw Refusal{Reason::refused, "the new server has no fleet secret"};
  password_ = password;
  if (!password) {
    step_ = Step::done;
    return msg::LoggedIn{};
  }
  if (!login.password) throw Refusal{Reason::wrong_password, "the server needs a password"};
  const auto answer = answer_password_share(PasswordFor::server, *password, *login.password, handshake_hash_);
  if (!answer) throw Refusal{Reason::untrusted, "forged proof: no password gives what this client sent"};
  exchange_ = std::make_unique<cpace::Outcome>(answer->outcome);
  step_ = Step::proof;
  return msg::PasswordChallenge{answer->reply};
}

ServerMessage Login::check(const msg::PasswordProof& proof) {
  if (!exchange_->is_confirmed_by(proof.tag)) {
    step_ = Step::login;
    throw Refusal{Reason::wrong_password, "wrong " + name_of_secret()};
  }
  exchange_.reset();
  step_ = Step::done;
  return msg::LoggedIn{};
}

}  // namespace netcore::detail
