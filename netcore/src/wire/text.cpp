#include "wire/text.hpp"

#include <array>
#include <bit>
#include <cstdint>

namespace netcore::detail {

bool is_plain_text(std::string_view text) {
  // By a character's length in bytes. Below these lie the control characters and the overlong forms.
  constexpr std::array<std::uint32_t, 5> lowest{0, 0x20, 0xa0, 0x800, 0x10000};

  while (!text.empty()) {
    const auto lead = static_cast<unsigned char>(text.front());
    const auto ones = static_cast<std::size_t>(std::countl_one(lead));
    const std::size_t length = ones == 0 ? 1 : ones;
    if (ones == 1 || length >= lowest.size() || length > text.size()) return false;

    std::uint32_t code = lead & (0x7fU >> ones);
    for (const char next : text.substr(1, length - 1)) {
      if (std::countl_one(static_cast<unsigned char>(next)) != 1) return false;
      code = code << 6U | (static_cast<unsigned char>(next) & 0x3fU);
    }
    if (code < lowest.at(length) || code == 0x7f || (code >= 0xd800 && code <= 0xdfff) || code > 0x10ffff) return false;
    text.remove_prefix(length);
  }
  return true;
}

}  // namespace netcore::detail
