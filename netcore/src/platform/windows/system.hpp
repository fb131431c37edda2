// Windows' headers, in the order that they need, and what the files of this folder share.
#pragma once

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif

// clang-format off
#include <winsock2.h>
#include <ws2tcpip.h>
#include <mswsock.h>
#include <windows.h>
// clang-format on

#include <memory>
#include <system_error>

namespace netcore::platform {

using OwnedHandle = std::unique_ptr<void, decltype(&CloseHandle)>;

/// GetLastError as one of std::errc where there is one, so that messages read as on every other system.
inline std::error_code last_error() {
  const std::error_condition cause = std::system_category().default_error_condition(static_cast<int>(GetLastError()));
  return {cause.value(), cause.category()};
}

}  // namespace netcore::platform
