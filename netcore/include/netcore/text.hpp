// Text that other people wrote: names, chat, reasons and the files that they edit.
//
// "Printable" text is safe to show and to log: well-formed UTF-8 with no control characters, no line breaks, and none
// of the invisible characters that reorder a line or hide in it. The joiners that scripts and emoji need are printable.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "netcore/types.hpp"

namespace netcore {

/// The bytes that the first character takes; 0 if there is none, or it is not printable.
std::size_t printable_character_size(std::string_view text);
bool is_printable(std::string_view text);
/// With every other byte written as `\xNN`.
std::string printable(std::string_view text);
/// The same in double quotes, with those and backslashes inside escaped.
std::string in_quotes(std::string_view text);
/// The first `most` bytes, or fewer where that would split a character.
std::string_view shortened(std::string_view text, std::size_t most);

/// The text in a file's bytes, as UTF-8 and without its byte order mark. Throws std::invalid_argument, which names the
/// line and the encoding but not the file, unless it is UTF-8 or has the byte order mark of UTF-16.
std::string decode_text(ByteView file);

/// Two lower-case digits for each byte.
std::string to_hex(ByteView bytes);
/// Takes either letter case. None unless all of the text is pairs of digits.
std::optional<Bytes> from_hex(std::string_view text);

namespace detail {
bool is_utf16(ByteView file);
}

}  // namespace netcore
