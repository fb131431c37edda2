#pragma once

#include <string>

#include "netcore/transport.hpp"

namespace netcore::platform {

/// Of the WebSocket that leads to this address. From a page that came by HTTPS it is encrypted, as browsers demand.
std::string url_of(const Address& address);

}  // namespace netcore::platform
