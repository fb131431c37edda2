#include "tools/bots/seat_file.hpp"

#include <filesystem>
#include <span>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "cli/file.hpp"
#include "cli/text.hpp"
#include "netcore/save_file.hpp"

namespace walk::bots {
namespace {

namespace cli = netcore::cli;

constexpr std::string_view header = "walk seats 1";
constexpr std::size_t max_file_size = std::size_t{4} << 20U;

}  // namespace

SeatFile::SeatFile(const std::string& path) : path_{path} {
  try {
    if (std::filesystem::exists(path_)) read();
    save();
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
  if (std::exchange(tokens_[bot], token) != token) changed_ = true;
}

void SeatFile::read() {
  if (!std::filesystem::is_regular_file(path_)) throw std::invalid_argument{"it is not a regular file"};
  const std::vector<cli::Line> lines = cli::lines_of(cli::read_file(path_, max_file_size));
  if (lines.empty()) return;
  if (cli::words_of(cli::lower_case(lines.front().text)) != cli::words_of(header)) {
    throw std::invalid_argument{"it is of another kind or version: it must begin with \"" + std::string{header} + '"'};
  }

  for (const cli::Line& line : std::span{lines}.subspan(1)) {
    std::istringstream words{line.text};
    int bot = 0;
    std::string token;
    if (!(words >> bot >> token) || !words.eof() || bot < 0 || !tokens_.emplace(bot, token).second) {
      throw std::invalid_argument{"line " + std::to_string(line.number) + " must hold a new bot's number and a token"};
    }
  }
}

void SeatFile::save() {
  const std::scoped_lock saving{saving_};
  std::unique_lock lock{mutex_};
  if (!std::exchange(changed_, false)) return;
  std::string text = std::string{header} + '\n';
  for (const auto& [bot, token] : tokens_) text += std::to_string(bot) + ' ' + token + '\n';
  lock.unlock();
  netcore::save_file(path_, std::as_bytes(std::span{text}));
}

}  // namespace walk::bots
