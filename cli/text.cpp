#include "cli/text.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <numeric>
#include <sstream>
#include <utility>

#include "netcore/text.hpp"

namespace netcore::cli {
namespace {

// How many letters must be added, removed or changed to turn one text into the other.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t changed = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({changed, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

void blank_comments(std::string& file, char comment) {
  bool line_starts = true;
  bool in_comment = false;
  for (char& letter : file) {
    if (line_starts) in_comment = letter == comment;
    line_starts = letter == '\r' || letter == '\n';
    if (in_comment && !line_starts && letter != '\0') letter = ' ';  // the zeros are what shows UTF-16
  }
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower{text};
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::array<std::string_view, 6> spaces{" ", "\t", "\r", "\n", "\u00a0", "\u3000"};
  for (std::size_t before = 0; std::exchange(before, text.size()) != text.size();) {
    for (const std::string_view space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::vector<std::string> words_of(std::string_view text) {
  std::istringstream words{std::string{text}};
  return {std::istream_iterator<std::string>{words}, {}};
}

std::string nearest(std::string_view typed, std::span<const std::string> choices) {
  constexpr std::size_t longest_compared = 64;
  // By edits alone, "idle" would be nearer to any short word than to "idle_timeout".
  const auto distance = [word = lower_case(typed.substr(0, longest_compared))](const std::string& choice) {
    return std::pair{choice.find(word) == std::string::npos, edit_distance(word, choice)};
  };
  return *std::ranges::min_element(choices, {}, distance);
}

std::vector<Line> lines_of(std::string file, std::optional<char> comment) {
  if (comment && !detail::is_utf16(std::as_bytes(std::span{file}))) blank_comments(file, *comment);
  const std::string decoded = decode_text(std::as_bytes(std::span{file}));

  std::vector<Line> lines;
  std::string_view text = decoded;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    const std::string_view content = trimmed(line);
    if (!content.empty() && content.front() != comment) {
      lines.push_back({number, {line.data(), content.data() + content.size()}});
    }
    text.remove_prefix(line.size());
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
  }
  return lines;
}

}  // namespace netcore::cli
