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

// None if the file is missing, or has another heading.
std::optional<std::vector<std::string>> tokens_in(const fs::path& file, const std::vector<std::string>& wanted) {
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
  return heading == wanted ? std::optional{tokens} : std::nullopt;
}

void log_unsaved(const std::exception& error) {
  std::cerr << "your seat will not outlast this program: " << netcore::printable(error.what()) << '\n';
}

}  // namespace

SavedSeats::SavedSeats(const fs::path& folder, const SeatOwner& owner)
    : heading_{heading_for(owner)}, migrating_heading_{heading_for({"any", owner.room, owner.names})} {
  try {
    if (!folder.empty()) take_file(folder);
  } catch (const std::system_error& error) {
    log_unsaved(error);
  }
}

void SavedSeats::take_file(const fs::path& folder) {
  netcore::make_folders(folder.string());
  // Best first: this owner's here, then theirs in a game that migrates, then a missing one, whose time reads as the
  // earliest, then the oldest.
  std::vector<std::tuple<bool, bool, fs::file_time_type, int>> files;
  for (int number = 1; number <= most_seat_files; ++number) {
    const fs::path file = folder / std::to_string(number);
    std::error_code missing;
    files.emplace_back(!tokens_in(file, heading_), !tokens_in(file, migrating_heading_),
                       fs::last_write_time(file, missing), number);
  }
  std::ranges::sort(files);

  for (const auto& [not_here, not_anywhere, time, number] : files) {
    const fs::path file = folder / std::to_string(number);
    lock_ = cli::FileLock::try_take(file.string() + ".lock");
    if (!lock_) continue;
    file_ = file;
    const auto anywhere = tokens_in(file, migrating_heading_);
    migrates_ = anywhere.has_value();
    tokens_ = (migrates_ ? anywhere : tokens_in(file, heading_)).value_or(std::vector<std::string>{});
    return;
  }
}

void SavedSeats::save(std::vector<std::string> tokens, bool migrates) {
  if (tokens == tokens_ && migrates == migrates_) return;
  migrates_ = migrates;
  tokens_ = std::move(tokens);
  if (!has_file()) return;

  std::string text;
  for (const std::string& line : migrates_ ? migrating_heading_ : heading_) text += line + '\n';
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
