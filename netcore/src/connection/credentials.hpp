#pragma once

#include <optional>
#include <string>

#include "security/noise.hpp"
#include "security/password.hpp"
#include "wire/messages.hpp"

namespace netcore::detail {

// Decides what a client may tell the server at the other end of its link, which may be a false one.
//
// Passwords and tokens become proofs for that link alone. What must be sent as it is, a ticket or a room's password,
// waits until the server has proved itself: by a pinned key, by knowing a password, or by being on this machine.
class Credentials {
 public:
  Credentials(std::string password, bool pinned) : password_{std::move(password)}, pinned_{pinned} {}

  // Call for each new link; `handshake` is none without encryption. Returns why the link must not be used, or nothing.
  // A key is `vouched` if the last server or the join code has named it, and is then trusted as far as those were.
  std::string meet(Address server, const std::optional<noise::Handshake>& handshake, bool vouched);
  [[nodiscard]] std::optional<PublicKey> server_key() const {
    return handshake_ ? std::optional{handshake_->server_key} : std::nullopt;
  }
  [[nodiscard]] TokenProof prove(std::string_view token) const;
  // From now on, any key will do again.
  void forget_server() { known_key_.reset(); }
  // The program has asked for another try.
  void start_over() { password_differs_ = false; }

  // None if the client has no password.
  std::optional<PasswordShare> start_login();
  // If the server's password is another, the proof is one that it will refuse.
  msg::PasswordProof answer(const msg::PasswordChallenge& challenge);
  // The server has had its one guess, and must not be dialled again.
  [[nodiscard]] bool password_differs() const { return password_differs_; }

  [[nodiscard]] bool has_proved_password() const { return password_proved_; }

  // Call for each room that the program asks for.
  void start_join() { room_password_ = RoomPassword::unasked; }
  // Takes out of a join what this server may not see.
  void protect(msg::Join& join);
  // Whether to join again. If not, the server has not proved itself.
  bool answer(const msg::RoomPasswordRequest& request);

 private:
  enum class RoomPassword : std::uint8_t { unasked, may_be_sent, differs };

  [[nodiscard]] ByteView handshake_hash() const;

  std::string password_;
  bool pinned_;
  std::optional<noise::Handshake> handshake_;
  std::optional<PublicKey> known_key_;  // of the server that was sent a join
  bool proved_ = false;

  std::optional<cpace::Party> login_;
  bool password_differs_ = false;
  bool password_proved_ = false;  // by the server of this link
  std::optional<cpace::Party> room_login_;
  RoomPassword room_password_ = RoomPassword::unasked;
};

}  // namespace netcore::detail
