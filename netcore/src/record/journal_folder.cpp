#include "record/journal_folder.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <stdexcept>

#include "record/file_name.hpp"
#include "record/format.hpp"

namespace netcore::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = ".replay";
constexpr std::size_t fewest_digits = 6;
constexpr std::size_t most_digits = 18;
constexpr std::size_t most_warnings = 4096;

std::optional<std::uint64_t> number_in(const std::string& name) {
  const std::size_t digits = name.find_first_not_of("0123456789");
  if (!name.ends_with(extension) || digits < fewest_digits || digits > most_digits || name[digits] != '-') return {};
  return std::stoull(name);
}

// One that cannot be read passes for open: recovery then says what is wrong with it.
FileState state_of(const std::string& path) {
  try {
    const Bytes start = platform::File{path, platform::File::Access::read}.read_start(preamble_size);
    return FileParser{start, path}.read_preamble();
  } catch (const std::runtime_error&) {
    return FileState::open_journal;
  }
}

}  // namespace

JournalFolder::JournalFolder(fs::path dir, const Limits& limits)
    : dir_{std::move(dir)}, file_limit_{std::min(limits.journal_size, max_replay_size / 2)}, disk_limit_{limits.disk} {
  survey();
}

void JournalFolder::survey() {
  std::multimap<std::uint64_t, fs::directory_entry> by_number;
  for (const fs::directory_entry& entry : fs::directory_iterator{dir_}) {
    const auto number = number_in(entry.path().filename().string());
    if (number) last_number_ = std::max(last_number_, *number);
    if (number && entry.is_regular_file()) by_number.emplace(*number, entry);
  }

  std::multimap<fs::file_time_type, Closed> by_age;
  for (const auto& [number, entry] : by_number) {
    const std::string path = entry.path().string();
    const FileState state = state_of(path);
    if (state != FileState::recording) used_ += entry.file_size();
    if (state == FileState::open_journal) found_open_.push_back(path);
    if (state == FileState::closed_journal) by_age.emplace(entry.last_write_time(), Closed{path, entry.file_size()});
  }
  for (auto& [time, closed] : by_age) closed_.push_back(std::move(closed));
  std::reverse(found_open_.begin(), found_open_.end());
}

std::string JournalFolder::new_path(std::string_view room) {
  std::string number = std::to_string(++last_number_);
  number.insert(0, fewest_digits - std::min(fewest_digits, number.size()), '0');
  return (dir_ / (number + '-' + file_name_for(room) + std::string{extension})).string();
}

bool JournalFolder::make_room(std::uint64_t bytes) {
  for (; used_ + bytes > disk_limit_ && !closed_.empty(); closed_.pop_front()) {
    std::error_code error;
    fs::remove(closed_.front().path, error);
    if (error) {
      warn("cannot remove " + closed_.front().path + ": " + error.message());
    } else {
      removed_.push_back(closed_.front().path);
      used_ -= std::min(used_, closed_.front().size);
    }
  }
  return used_ + bytes <= disk_limit_;
}

void JournalFolder::close(const std::string& path, const platform::File& file) {
  try {
    file.write_at(0, make_preamble(FileState::closed_journal));
    closed_.push_back({path, file.size()});
  } catch (const std::runtime_error& error) {
    warn(std::string{error.what()} + "; a restart may resume its room, which has closed");
  }
}

void JournalFolder::warn(std::string text) {
  if (warnings_.size() < most_warnings) warnings_.push_back(std::move(text));
}

}  // namespace netcore::detail
