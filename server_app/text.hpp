// Text as operators write it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "rules/text.hpp"

namespace server_app {

using walk::lower_case;

/// A file of up to 1 MiB. Throws std::invalid_argument with the path and the cause.
std::string read_utf8_file(const std::filesystem::path& path);

std::string_view trimmed(std::string_view text);
/// What stands between the commas, trimmed.
std::vector<std::string> split_at_commas(std::string_view text);
/// In double quotes, and safe for one line of a log.
std::string in_quotes(std::string_view text);

/// How many letters must be added, removed or changed to turn one text into the other.
std::size_t edit_distance(std::string_view from, std::string_view to);

}  // namespace server_app
