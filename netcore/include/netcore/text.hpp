// For text that other people wrote: names, chat, reasons. "Printable" means well-formed UTF-8 with no control
// characters and no line breaks, which is safe to show and to log.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace netcore {

/// The bytes that the first character takes; 0 if there is none, or it is not printable.
std::size_t printable_character_size(std::string_view text);
bool is_printable(std::string_view text);
/// With every other byte written as `\xNN`.
std::string printable(std::string_view text);
/// The first `most` bytes, or fewer where that would split a character.
std::string_view shortened(std::string_view text, std::size_t most);

}  // namespace netcore
