#include "connection/credentials.hpp"

#include <utility>

#include "netcore/text.hpp"
#include "security/seat_token.hpp"
#include "transport/raw_bytes.hpp"

namespace netcore::detail {

std::string Credentials::meet(Address server, const std::optional<noise::Handshake>& handshake, bool vouched) {
  if (handshake && known_key_ && !vouched && handshake->server_key != *known_key_) {
    return "the server's key has changed, from " + to_hex(view_of(*known_key_)) + " to " +
           to_hex(view_of(handshake->server_key)) + ": it is another server, or one that lost its key in a restart";
  }
  handshake_ = handshake;
  password_proved_ = false;
  login_.reset();
  room_login_.reset();
  // A proof holds for as long as the key is known to stay the same. Without encryption there is nothing to prove.
  proved_ = (proved_ && known_key_) || pinned_ || !handshake || server.is_loopback() || server.is_any();
  return {};
}

ByteView Credentials::handshake_hash() const { return handshake_ ? view_of(handshake_->hash) : ByteView{}; }

TokenProof Credentials::prove(std::string_view token) const { return prove_token(token, handshake_hash()); }

std::optional<PasswordShare> Credentials::start_login() {
  if (password_.empty()) return std::nullopt;
  return login_.emplace(start_password_exchange(PasswordFor::server, password_, handshake_hash())).share();
}

msg::PasswordProof Credentials::answer(const msg::PasswordChallenge& challenge) {
  const std::optional<cpace::Party> login = std::exchange(login_, std::nullopt);
  if (!login) fail_to_decode("the server proves a password that was not offered");
  const std::optional<PasswordTag> tag = check_password_reply(*login, challenge.reply);
  password_differs_ = !tag;
  password_proved_ = tag.has_value();
  proved_ = proved_ || tag;
  return {tag.value_or(PasswordTag{})};
}

void Credentials::protect(msg::Join& join) {
  if (handshake_) known_key_ = handshake_->server_key;
  JoinOptions& options = join.options;
  for (const std::string& token : std::exchange(options.tokens, {})) {
    if (join.tokens.size() < options.names.size()) join.tokens.push_back(prove(token));
  }
  join.ticket_withheld = !proved_ && !std::exchange(options.ticket, {}).empty();

  room_login_.reset();
  if (options.room_password.empty() || (room_password_ == RoomPassword::may_be_sent && proved_)) return;
  const std::string password = std::exchange(options.room_password, {});
  join.room_password_differs = room_password_ == RoomPassword::differs;
  if (join.room_password_differs) return;
  join.room_password_withheld =
      room_login_.emplace(start_password_exchange(PasswordFor::room, password, handshake_hash())).share();
}

bool Credentials::answer(const msg::RoomPasswordRequest& request) {
  const std::optional<cpace::Party> login = std::exchange(room_login_, std::nullopt);
  if (!login) fail_to_decode("the server asks for a password that was not offered");
  if (!request.reply && !proved_) return false;
  const bool fits = !request.reply || check_password_reply(*login, *request.reply);
  room_password_ = fits ? RoomPassword::may_be_sent : RoomPassword::differs;
  proved_ = proved_ || fits;
  return true;
}

}  // namespace netcore::detail
