#include "netcore/text.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace netcore {

std::size_t printable_character_size(std::string_view text) {
  if (text.empty()) return 0;
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size == 0) return lead >= ' ' && lead <= '~' ? 1 : 0;
  if (size == 1 || size > 4 || size > text.size()) return 0;

  char32_t code = lead & (0x7fU >> size);
  for (const char next : text.substr(1, size - 1)) {
    const auto byte = static_cast<unsigned char>(next);
    if (std::countl_one(byte) != 1) return 0;
    code = (code << 6U) | (byte & 0x3fU);
  }
  constexpr std::array<char32_t, 3> lowest_by_size{0xa0, 0x800, 0x10000};  // below: overlong, or a control
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  const bool breaks_line = code == 0x2028 || code == 0x2029;
  return code >= lowest_by_size[size - 2] && code <= 0x10ffff && !surrogate && !breaks_line ? size : 0;
}

bool is_printable(std::string_view text) {
  while (const std::size_t size = printable_character_size(text)) text.remove_prefix(size);
  return text.empty();
}

std::string printable(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string shown;
  while (!text.empty()) {
    const std::size_t size = printable_character_size(text);
    if (size > 0) {
      shown += text.substr(0, size);
    } else {
      const auto byte = static_cast<unsigned char>(text[0]);
      shown += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
    }
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return shown;
}

std::string_view shortened(std::string_view text, std::size_t most) {
  while (most > 0 && most < text.size() && std::countl_one(static_cast<unsigned char>(text[most])) == 1) --most;
  return text.substr(0, most);
}

}  // namespace netcore
