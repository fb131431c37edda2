#include "netcore/invite.hpp"

#include <algorithm>
#include <stdexcept>

#include "netcore/text.hpp"
#include "transport/raw_bytes.hpp"

namespace netcore {
namespace {

// A URL has slashes of its own, but that of a WebSocket cannot have a fragment.
char key_separator(std::string_view address) {
  return address.starts_with("ws://") || address.starts_with("wss://") ? '#' : '/';
}

}  // namespace

std::string to_string(const Invite& invite) {
  return invite.key ? invite.address + key_separator(invite.address) + to_hex(view_of(*invite.key)) : invite.address;
}

Invite parse_invite(std::string_view text) {
  const std::size_t slash = text.find(key_separator(text));
  if (slash == std::string_view::npos) return {std::string{text}};

  // A line that was pasted may bring its end along.
  const std::string_view digits = text.substr(slash + 1, text.find_last_not_of(" \t\r\n") - slash);
  const std::optional<Bytes> bytes = from_hex(digits);
  PublicKey key{};
  if (!bytes || bytes->size() != key.size()) {
    throw std::invalid_argument{in_quotes(shortened(text, 400)) +
                                " is not a whole invite: after HOST:PORT/ comes a key of 64 hexadecimal digits. An "
                                "address alone has no slash, as in example.org:7777"};
  }
  std::ranges::copy(*bytes, std::as_writable_bytes(std::span{key}).begin());
  return {std::string{text.substr(0, slash)}, key};
}

}  // namespace netcore
