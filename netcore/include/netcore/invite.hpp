// One line of text that tells a client where a server is, and how to know it from a false one:
//
//   std::puts(to_string(server.invite("example.org")).c_str());  // example.org:7777/5f0e…
//   netcore::Client<Game> client{{.address = that_line}};
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "netcore/transport.hpp"

namespace netcore {

/// It holds no secret.
struct Invite {
  std::string address;  ///< "HOST" or "HOST:PORT"
  std::optional<PublicKey> key;

  friend bool operator==(const Invite&, const Invite&) = default;
};

/// The address, and then a slash and the key in hexadecimal if there is one.
std::string to_string(const Invite& invite);
/// A plain address is an invite with no key. Throws std::invalid_argument for a key that is cut short or damaged.
Invite parse_invite(std::string_view text);

}  // namespace netcore
