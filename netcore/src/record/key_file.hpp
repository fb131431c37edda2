// The file that holds a server's secret key. Both functions throw std::runtime_error with the path and the cause.
#pragma once

#include <string>

#include "netcore/transport.hpp"

namespace netcore::detail {

SecretKey read_key_file(const std::string& path);
void write_key_file(const std::string& path, const SecretKey& key);

}  // namespace netcore::detail
