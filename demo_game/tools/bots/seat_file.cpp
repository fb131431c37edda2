#include "tools/bots/seat_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <span>
#include <sstream>
#include <stdexcept>
#include <system_error>

#include "rules/text.hpp"

namespace walk::bots {
namespace {

constexpr std::string_view header = "walk seats 1";
constexpr std::size_t max_file_size = std::size_t{4} << 20U;

// A crash leaves the old file or the new one, never half of one. Only its owner can read what mkstemp makes.
void replace_file(const std::string& path, std::string_view text) {
  std::string draft = path + ".XXXXXX";
  const int file = mkstemp(draft.data());
  if (file < 0) throw std::system_error{errno, std::generic_category(), "cannot write " + path};
  errno = ENOSPC;  // a short write sets none
  const bool whole = ::write(file, text.data(), text.size()) == std::ssize(text);
  if (close(file) == 0 && whole && std::rename(draft.c_str(), path.c_str()) == 0) return;

  const int cause = errno;
  std::remove(draft.c_str());
  throw std::system_error{cause, std::generic_category(), "cannot write " + path};
}

}  // namespace

SeatFile::SeatFile(const std::string& path) {
  try {
    path_ = std::filesystem::weakly_canonical(path);  // so that a link stays a link
    if (std::filesystem::exists(path_)) read();
    write();
  } catch (const std::exception& error) {
    throw std::invalid_argument{"seat file " + path + ": " + error.what()};
  }
}

std::optional<std::string> SeatFile::token(int bot) const {
  const std::scoped_lock lock{mutex_};
  const auto found = tokens_.find(bot);
  return found == tokens_.end() ? std::nullopt : std::optional{found->second};
}

void SeatFile::keep(int bot, const std::string& token) {
  const std::scoped_lock lock{mutex_};
  tokens_[bot] = token;
  write();
}

void SeatFile::read() {
  if (!std::filesystem::is_regular_file(path_)) throw std::invalid_argument{"it is not a regular file"};
  const std::string text = read_text_file(path_, max_file_size);
  const std::vector<Line> lines = lines_of(text);
  if (lines.empty()) return;
  if (lower_case(lines.front().text) != header) {
    throw std::invalid_argument{"it is of another kind or version: it must begin with \"" + std::string{header} + '"'};
  }

  for (const Line& line : std::span{lines}.subspan(1)) {
    std::istringstream words{std::string{line.text}};
    int bot = 0;
    std::string token;
    if (!(words >> bot >> token) || !words.eof() || bot < 0 || !tokens_.emplace(bot, token).second) {
      throw std::invalid_argument{"line " + std::to_string(line.number) + " must hold a new bot's number and a token"};
    }
  }
}

void SeatFile::write() const {
  std::string text = std::string{header} + '\n';
  for (const auto& [bot, token] : tokens_) text += std::to_string(bot) + ' ' + token + '\n';
  replace_file(path_, text);
}

}  // namespace walk::bots
