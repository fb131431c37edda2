#include "rules/text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <system_error>

namespace walk {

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

std::string lower_case(std::string_view text) {
  std::string lower{text};
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::vector<Line> lines_of(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());

  std::vector<Line> lines;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    const std::size_t last = line.find_last_not_of(" \t");
    if (last != std::string_view::npos) lines.push_back({number, line.substr(0, last + 1)});
    text.remove_prefix(line.size());
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
  }
  return lines;
}

std::string read_text_file(const std::string& path, std::size_t max_size) {
  const auto failure = [] { return std::invalid_argument{std::generic_category().message(errno)}; };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::fopen(path.c_str(), "rb"), std::fclose};
  if (!file) throw failure();

  std::string text(max_size + 1, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (std::ferror(file.get()) != 0) throw failure();
  if (text.size() > max_size) throw std::invalid_argument{"the file is over " + std::to_string(max_size) + " bytes"};
  return text;
}

}  // namespace walk
