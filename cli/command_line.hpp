#pragma once

#include <span>
#include <string>

#include <CLI/CLI.hpp>

namespace netcore::cli {

/// CLI11's `parse`, with a script's slips in mind. A variable that was never set leaves a flag with an empty value, or
/// with the next flag as its value: both throw CLI::ParseError. The error for a mistyped flag repeats no value, as that
/// may be a password.
void parse_command_line(CLI::App& app, std::span<const char* const> words, std::span<const std::string> may_be_empty);

}  // namespace netcore::cli
