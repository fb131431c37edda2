#include "server_app/text.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "common/program.hpp"

namespace server_app {

std::string read_utf8_file(const std::filesystem::path& path) {
  constexpr std::size_t max_size = 1 << 20;
  try {
    std::string text = walk::read_text_file(path, max_size);
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
      throw std::invalid_argument{"it is UTF-16; save it as UTF-8"};
    }
    return text;
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument{path.string() + ": " + error.what()};
  }
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blank = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blank), text.size()));
  return text.substr(0, text.find_last_not_of(blank) + 1);
}

std::vector<std::string> split_at_commas(std::string_view text) {
  std::vector<std::string> words;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    words.emplace_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return words;
}

std::string in_quotes(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return '"' + walk::printable(escaped) + '"';
}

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

}  // namespace server_app
