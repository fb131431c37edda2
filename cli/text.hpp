// Text as people type and save it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace netcore::cli {

/// ASCII letters only.
std::string lower_case(std::string_view text);
/// Without the spaces at either end, also the no-break and the ideographic one.
std::string_view trimmed(std::string_view text);
/// What stands between the spaces.
std::vector<std::string> words_of(std::string_view text);

/// The choice that was most likely meant. There must be one.
std::string nearest(std::string_view typed, std::span<const std::string> choices);

struct Line {
  int number = 0;  ///< From 1.
  std::string text;
};

/// The lines of a file that are neither blank nor start with `comment`, without line ends or trailing spaces. Throws as
/// `decode_text` does, but a comment may be in any encoding.
std::vector<Line> lines_of(std::string file, std::optional<char> comment = {});

}  // namespace netcore::cli
