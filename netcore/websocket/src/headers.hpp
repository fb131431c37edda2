// The values of the HTTP headers that netcore reads itself. libwebsockets parses the request around them.
#pragma once

#include <optional>
#include <string_view>

#include "netcore/transport.hpp"

namespace netcore::websocket {

/// The last address of an X-Forwarded-For: the proxy wrote that one, and its client may have written the others.
/// None if it is no IP address. No name is looked up.
std::optional<Address> forwarded_address(std::string_view list);

/// Whether an Origin is that of a page from this machine.
bool is_local_origin(std::string_view origin);

/// Whether an Accept-Encoding names gzip, with a weight above zero.
bool accepts_gzip(std::string_view list);

}  // namespace netcore::websocket
