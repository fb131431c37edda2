// Text files as people really save them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace walk {

/// ASCII letters only.
std::string lower_case(std::string_view text);

struct Line {
  int number = 0;  ///< From 1.
  std::string_view text;
};

/// The lines of a file that are not blank, without a byte order mark, line ends or trailing spaces.
std::vector<Line> lines_of(std::string_view text);

/// Throws std::invalid_argument, with the cause but not the path, if it cannot be read or is over `max_size` bytes.
std::string read_text_file(const std::string& path, std::size_t max_size);

}  // namespace walk
