#pragma once

#include <string>
#include <string_view>

#include "netcore/types.hpp"

namespace netcore::detail {

// Two lower-case digits for each byte. Key files and seat tokens are stored this way.
inline std::string in_hex(ByteView bytes, std::string_view between = {}) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const std::byte byte : bytes) {
    const auto code = std::to_integer<unsigned>(byte);
    if (!text.empty()) text += between;
    text += {digits[code / 16], digits[code % 16]};
  }
  return text;
}

}  // namespace netcore::detail
