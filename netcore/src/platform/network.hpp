// What netcore asks of the operating system about hosts and interfaces.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "netcore/transport.hpp"

namespace netcore::platform {

struct HostLookup {
  std::vector<Address> addresses;  ///< With port 0.
  std::string failure;             ///< Why there are none.
};

/// In a page, the address that stands for a ws:// or wss:// URL, or with no text for the server that the page came
/// from. None for any other text, and anywhere else. Throws std::invalid_argument for a URL that a browser would not
/// dial.
std::optional<Address> look_up_url(std::string_view text);

/// Reads a numeric address, or else asks for a name's, which blocks.
HostLookup look_up_host(const std::string& host, bool numeric_only);

/// Without the port or brackets. In a page, the name or the URL that the address stands for.
std::string numeric_host(const Address& address);

/// For each interface that is up, the addresses that reach all its neighbours. With port 0.
std::vector<Address> broadcast_addresses();

bool has_ipv4_beyond_loopback();

/// All that other machines may dial to reach a socket on `bound`, those of IPv4 first.
std::vector<Address> dialable_addresses(Address bound);
/// What other machines can dial to reach a socket on `bound`. For one on all addresses that is the first connected
/// interface's, of IPv4 if there is one, and else loopback.
Address dialable_address(Address bound);

}  // namespace netcore::platform
