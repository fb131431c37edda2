#include "record/folder_scan.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>

#include "record/file_name.hpp"
#include "record/journal_file.hpp"
#include "record/replay_file.hpp"

namespace netcore::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = ".replay";
constexpr std::size_t fewest_digits = 6;
constexpr std::size_t most_digits = 18;

std::optional<std::uint64_t> number_in(const fs::path& path) {
  const std::string name = path.filename().string();
  const std::size_t digits = name.find_first_not_of("0123456789");
  if (!name.ends_with(extension) || digits < fewest_digits || digits > most_digits || name[digits] != '-') return {};
  return std::stoull(name);
}

void settle_draft(const fs::path& draft, const fs::path& path) {
  try {
    const ReplayFile checked{draft.string()};
  } catch (const ReplayError& error) {
    if (error.kind() != ReplayError::Kind::cut_off && error.kind() != ReplayError::Kind::damaged) throw;
    fs::remove(draft);
    return;
  }
  platform::sync(draft.string());
  platform::rename(draft.string(), path.string());
}

void settle_drafts(const std::string& dir) {
  const std::vector<fs::path> paths{fs::directory_iterator{dir}, fs::directory_iterator{}};
  for (const fs::path& draft : paths) {
    const fs::path path = fs::path{draft}.replace_extension();
    if (draft.extension() == draft_suffix && number_in(path) && !fs::exists(path)) settle_draft(draft, path);
  }
  // Also covers the renames of a server that was killed before it synced them.
  platform::sync(dir);
}

}  // namespace

std::string journal_name(std::uint64_t number, std::string_view room) {
  std::string digits = std::to_string(number);
  digits.insert(0, fewest_digits - std::min(fewest_digits, digits.size()), '0');
  return digits + '-' + file_name_for(room) + std::string{extension};
}

FolderScan scan_folder(const std::string& dir) {
  settle_drafts(dir);

  FolderScan scan;
  std::multimap<std::uint64_t, fs::directory_entry> by_number;
  for (const fs::directory_entry& entry : fs::directory_iterator{dir}) {
    const auto number = number_in(entry.path());
    if (number) scan.last_number = std::max(scan.last_number, *number);
    if (number && entry.is_regular_file()) by_number.emplace(*number, entry);
  }

  std::multimap<fs::file_time_type, FoundJournal> closed_by_age;
  for (const auto& [number, entry] : by_number) {
    try {
      const ReplaySource source{entry.path().string()};
      const ReplayStart start = read_replay_start(source);
      const std::string& room = start.header.room.name;
      const FoundJournal found{source.name(), room, source.size(),
                               entry.path().filename() != journal_name(number, room)};
      if (start.state == FileState::open_journal) scan.open.push_back(found);
      if (start.state == FileState::closed_journal) closed_by_age.emplace(entry.last_write_time(), found);
    } catch (const ReplayError& error) {
      scan.errors.emplace_back(error.what());
    }
  }
  for (auto& [time, found] : closed_by_age) scan.closed.push_back(std::move(found));
  std::reverse(scan.open.begin(), scan.open.end());
  return scan;
}

}  // namespace netcore::detail
