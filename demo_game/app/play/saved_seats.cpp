#include "app/play/saved_seats.hpp"

#include <algorithm>
#include <iostream>
#include <tuple>

#include "cli/text.hpp"
#include "netcore/save_file.hpp"
#include "netcore/text.hpp"

namespace walk {
namespace {

namespace cli = netcore::cli;
namespace fs = std::filesystem;

constexpr int most_seat_files = 32;
constexpr std::size_t max_seat_file_size = 65536;

// "main" and "default/main" are one room, reached by a flag and by the menu.
std::vector<std::string> heading_for(const SeatOwner& owner) {
  std::vector<std::string> lines{"walk demo seats 1", "server " + owner.server,
                                 "room " + netcore::in_quotes(owner.room.substr(owner.room.find('/') + 1))};
  for (const std::string& name : owner.names) lines.push_back("player " + netcore::in_quotes(name));
  return lines;
}

void log_unsaved(const std::exception& error) {
  std::cerr << "your seat will not outlast this program: " << netcore::printable(error.what()) << '\n';
}

}  // namespace

SavedSeats::SavedSeats(const fs::path& folder, const SeatOwner& owner) : heading_{heading_for(owner)} {
  try {
    if (!folder.empty()) take_file(folder);
  } catch (const std::system_error& error) {
    log_unsaved(error);
  }
}

void SavedSeats::take_file(const fs::path& folder) {
  netcore::make_folders(folder.string());
  // Best first: this owner's, then a missing one, whose time reads as the earliest, then the oldest.
  std::vector<std::tuple<bool, fs::file_time_type, int>> files;
  for (int number = 1; number <= most_seat_files; ++number) {
    const fs::path file = folder / std::to_string(number);
    std::error_code missing;
    files.emplace_back(!tokens_in(file), fs::last_write_time(file, missing), number);
  }
  std::ranges::sort(files);

  for (const auto& [foreign, time, number] : files) {
    const fs::path file = folder / std::to_string(number);
    lock_ = cli::FileLock::try_take(file.string() + ".lock");
    if (!lock_) continue;
    file_ = file;
    tokens_ = tokens_in(file).value_or(std::vector<std::string>{});
    return;
  }
}

std::optional<std::vector<std::string>> SavedSeats::tokens_in(const fs::path& file) const {
  std::vector<std::string> heading;
  std::vector<std::string> tokens;
  try {
    for (const cli::Line& line : cli::lines_of(cli::read_file(file, max_seat_file_size))) {
      const std::vector<std::string> words = cli::words_of(line.text);
      if (words.size() == 2 && words[0] == "token") {
        tokens.push_back(words[1]);
      } else {
        heading.push_back(line.text);
      }
    }
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
  return heading == heading_ ? std::optional{tokens} : std::nullopt;
}

void SavedSeats::save(std::vector<std::string> tokens) {
  if (tokens == tokens_) return;
  tokens_ = std::move(tokens);
  if (!has_file()) return;

  std::string text;
  for (const std::string& line : heading_) text += line + '\n';
  for (const std::string& token : tokens_) text += "token " + token + '\n';
  try {
    if (tokens_.empty()) {
      fs::remove(file_);
    } else {
      netcore::save_file(file_.string(), std::as_bytes(std::span{text}));
    }
  } catch (const std::system_error& error) {
    log_unsaved(error);
  }
}

}  // namespace walk
