#pragma once

#include <filesystem>
#include <functional>

#include "netcore/transport.hpp"

namespace netcore::detail {

// The key in the file, which is written with a key from `make` if it does not exist. Throws std::runtime_error for
// a file that holds no key: replacing it would lock out every client that has pinned the server or holds a seat.
SecretKey load_or_make_key(const std::filesystem::path& path, const std::function<SecretKey()>& make);

}  // namespace netcore::detail
