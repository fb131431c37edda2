#include "netcore/text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <filesystem>
#include <locale>
#include <stdexcept>
#include <utility>

namespace netcore {
namespace {

struct Character {
  char32_t code = 0;
  std::size_t size = 0;  // 0 where the text is not UTF-8
};

Character first_character(std::string_view text) {
  using Utf8 = std::codecvt<char32_t, char8_t, std::mbstate_t>;
  const auto* begin = reinterpret_cast<const char8_t*>(text.data());
  const char8_t* read = begin;
  char32_t code = 0;
  char32_t* written = nullptr;
  std::mbstate_t state{};
  std::use_facet<Utf8>(std::locale::classic()).in(state, begin, begin + text.size(), read, &code, &code + 1, written);
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;  // libstdc++ 12 lets them through
  return {code, surrogate ? 0 : static_cast<std::size_t>(read - begin)};
}

struct CodeRange {
  char32_t first;
  char32_t last;

  constexpr bool contains(char32_t code) const { return code >= first && code <= last; }
};

constexpr CodeRange tag_characters{0xe0000, 0xe007f};
constexpr auto unprintable = std::to_array<CodeRange>({
    {0x00, 0x1f},        // controls
    {0x7f, 0x9f},        // controls
    {0xad, 0xad},        // soft hyphen
    {0x61c, 0x61c},      // Arabic letter mark
    {0x200b, 0x200b},    // zero width space
    {0x200e, 0x200f},    // direction marks
    {0x2028, 0x202e},    // line breaks, direction embeddings and overrides
    {0x2060, 0x206f},    // word joiner, invisible operators, direction isolates
    {0x3164, 0x3164},    // Hangul filler
    {0xfeff, 0xfeff},    // byte order mark
    {0xffa0, 0xffa0},    // half-width Hangul filler
    {0xfff9, 0xfffb},    // annotations
    {0x1bca0, 0x1bca3},  // shorthand format controls
    {0x1d173, 0x1d17a},  // musical format controls
    tag_characters,
});

// Tags are invisible letters. Their one use is to turn a black flag into a region's, such as Scotland's.
std::size_t flag_tags_size(std::string_view text) {
  constexpr std::size_t most_tags = 8;
  std::size_t size = 0;
  for (std::size_t count = 0; count < most_tags; ++count) {
    const Character tag = first_character(text.substr(size));
    if (!tag_characters.contains(tag.code)) break;
    size += tag.size;
    if (tag.code == tag_characters.last) return size;
  }
  return 0;
}

std::u8string utf8_of_utf16(ByteView file) {
  const std::size_t high = file.front() == std::byte{0xfe} ? 0 : 1;
  std::u8string text;
  const auto damaged = [&text] {
    const auto line = std::ranges::count(text, u8'\n') + 1;
    return std::invalid_argument{"line " + std::to_string(line) +
                                 " is not UTF-16 text, though the file starts as such"};
  };
  std::u16string line;
  for (std::size_t at = 0; at + 1 < file.size(); at += 2) {
    line += static_cast<char16_t>(std::to_integer<unsigned>(file[at + high]) << 8U |
                                  std::to_integer<unsigned>(file[at + 1 - high]));
    if (line.back() != u'\n' && at + 3 < file.size()) continue;
    try {
      text += std::filesystem::path{std::exchange(line, {})}.u8string();
    } catch (const std::system_error&) {
      throw damaged();
    }
  }
  if (file.size() % 2 != 0) throw damaged();
  return text;
}

}  // namespace

std::size_t printable_character_size(std::string_view text) {
  constexpr char32_t black_flag = 0x1f3f4;
  const Character first = first_character(text);
  if (std::ranges::any_of(unprintable, [&](CodeRange range) { return range.contains(first.code); })) return 0;
  return first.size + (first.code == black_flag ? flag_tags_size(text.substr(first.size)) : 0);
}

bool is_printable(std::string_view text) {
  while (const std::size_t size = printable_character_size(text)) text.remove_prefix(size);
  return text.empty();
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t size = printable_character_size(text);
    if (size > 0) {
      shown += text.substr(0, size);
    } else {
      shown += "\\x" + to_hex(std::as_bytes(std::span{text}).first(1));
    }
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return shown;
}

std::string_view shortened(std::string_view text, std::size_t most) {
  while (most > 0 && most < text.size() && std::countl_one(static_cast<unsigned char>(text[most])) == 1) --most;
  return text.substr(0, most);
}

bool detail::is_utf16(ByteView file) {
  const std::string_view text{reinterpret_cast<const char*>(file.data()), file.size()};
  return text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff");
}

std::string decode_text(ByteView file) {
  if (detail::is_utf16(file)) return decode_text(std::as_bytes(std::span<const char8_t>{utf8_of_utf16(file)}));
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  std::string_view text{reinterpret_cast<const char*>(file.data()), file.size()};
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());

  for (std::size_t at = 0; at < text.size();) {
    const Character next = first_character(text.substr(at));
    if (next.size == 0 || next.code == 0) {  // UTF-16 without its mark is full of zeros, which no text has
      const auto line = std::ranges::count(text.substr(0, at), '\n') + 1;
      throw std::invalid_argument{"line " + std::to_string(line) +
                                  " is not UTF-8 text; save the file as UTF-8, not as ANSI"};
    }
    at += next.size;
  }
  return std::string{text};
}

std::string in_quotes(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return '"' + printable(escaped) + '"';
}

}  // namespace netcore
