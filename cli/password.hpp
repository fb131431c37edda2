// Passwords as people give them. netcore compares bytes, so each program brings a password into one form first.
// All of these throw std::invalid_argument, whose text never has the password in it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace netcore::cli {

/// In Unicode's form NFC, which is what keyboards type. Refuses an empty one, which is a secret that failed to arrive
/// and no wish for an open server, and one that nobody could type.
std::string normalized_password(std::string_view typed);

/// The file's one line, without the spaces around it.
std::string read_password_file(const std::filesystem::path& path);

/// From NETCORE_PASSWORD. None if that is not set.
std::optional<std::string> password_from_environment();

}  // namespace netcore::cli
