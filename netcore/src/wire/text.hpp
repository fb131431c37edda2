#pragma once

#include <string_view>

namespace netcore::detail {

// Well-formed UTF-8 with no control characters: safe to show and to log.
bool is_plain_text(std::string_view text);

}  // namespace netcore::detail
