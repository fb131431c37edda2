#include "record/journal_folder.hpp"

#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "netcore/replay.hpp"
#include "record/format.hpp"

namespace netcore::detail {
namespace {

using platform::File;
using Stage = JournalFile::Stage;

constexpr std::size_t most_warnings = 4096;

}  // namespace

JournalFolder::JournalFolder(const std::string& dir, const Limits& limits)
    : dir_{platform::absolute_path(dir).string()},
      lock_{dir_},
      file_limit_{std::min(limits.journal_size, max_replay_size / 2)},
      spare_handles_{platform::open_file_limit() / 4},
      retention_{limits.disk},
      syncs_{dir_} {
  FolderScan scan = scan_folder(dir_);
  last_number_ = scan.last_number;
  found_open_ = std::move(scan.open);
  for (const FoundJournal& found : found_open_) retention_.count(found.size);
  for (const FoundJournal& found : scan.closed) {
    if (!found.renamed) retention_.offer(found.path, found.size);
  }
  for (const std::string& error : scan.errors) warn("a journal was not resumed, and is left as it is: " + error);
}

JournalFolder::FilePtr JournalFolder::new_file(std::string_view room) {
  const std::filesystem::path path = std::filesystem::path{dir_} / journal_name(++last_number_, room);
  return std::make_shared<JournalFile>(JournalFile{.path = path.string()});
}

JournalFolder::FilePtr JournalFolder::existing_file(const FoundJournal& found) {
  return std::make_shared<JournalFile>(
      JournalFile{.path = found.path, .stage = Stage::named, .size = found.size, .renamed_by_operator = found.renamed});
}

// Journals keep a quarter of the files that the process may open. Any further ones are opened for each write.
template <class Work>
void JournalFolder::with_handle(JournalFile& file, Work work) {
  if (!lock_) throw std::runtime_error{"the data folder " + dir_ + " has been moved or removed"};
  if (file.handle) {
    work(*file.handle);
    return;
  }
  File opened = open(file);
  work(opened);
  if (spare_handles_ == 0) return;
  --spare_handles_;
  file.handle = std::move(opened);
}

File JournalFolder::open(const JournalFile& file) const {
  if (file.stage == Stage::absent) return {file.draft_path(), File::Access::create};
  if (file.stage == Stage::draft) {
    try {
      return {file.draft_path(), File::Access::edit};
    } catch (const std::system_error& error) {
      if (error.code() != std::errc::no_such_file_or_directory) throw;  // or else the running sync has named it
    }
  }
  return {file.path, File::Access::edit};
}

void JournalFolder::release_handle(JournalFile& file) {
  if (file.handle) ++spare_handles_;
  file.handle.reset();
}

void JournalFolder::write(const FilePtr& file, std::uint64_t offset, ByteView bytes) {
  with_handle(*file, [&](const File& handle) {
    try {
      handle.write_at(offset, bytes);
    } catch (const std::system_error& error) {
      std::error_code ignored;
      if (file->stage == Stage::absent) std::filesystem::remove(file->draft_path(), ignored);
      throw std::system_error{error.code(), "cannot write " + file->path};
    }
  });
  if (file->stage == Stage::absent) file->stage = Stage::draft;
  const std::uint64_t size = std::max(file->size, offset + bytes.size());
  retention_.count(size - std::exchange(file->size, size));
  syncs_.add(file);
}

void JournalFolder::cut_back(JournalFile& file, std::uint64_t size) {
  if (file.stage != Stage::absent) with_handle(file, [size](const File& handle) { handle.truncate(size); });
}

void JournalFolder::replace(const FilePtr& file, JournalFile& next) {
  retire(*file);
  next.previous = file;
}

void JournalFolder::retire(JournalFile& file) {
  if (!std::exchange(file.retired, true)) retention_.retire(file.size);
}

void JournalFolder::close(const FilePtr& file) {
  if (file->previous) close(std::exchange(file->previous, nullptr));
  retire(*file);
  if (file->stage == Stage::absent) return;
  try {
    write(file, 0, make_preamble(FileState::closed_journal));
  } catch (const std::runtime_error& error) {
    count_failure();
    warn(std::string{error.what()} + "; a restart may resume its room from this file");
  }
  file->closed = true;
  release_handle(*file);
}

void JournalFolder::update(Time now) {
  if (syncs_.is_running()) {
    if (!syncs_.is_late() || std::exchange(late_journals_, syncs_.batch_size()) > 0) return;
    count_failure();
    warn("the disk under " + dir_ + " is more than two seconds behind; play goes on, but a power cut would lose more");
    return;
  }
  if (syncs_.has_batch()) collect_syncs();
  syncs_.start_if_due(now);
  if (!syncs_.has_batch()) late_journals_ = 0;
}

// Naming a draft closes the file before it, which then needs a sync of its own.
void JournalFolder::flush() {
  for (int round = 0; round < 2; ++round) {
    collect_syncs();
    syncs_.start();
  }
  collect_syncs();
}

void JournalFolder::collect_syncs() {
  if (!syncs_.is_late()) late_journals_ = 0;
  if (lock_ && !lock_->holds_its_path()) unlock();
  for (const SyncQueue::Result& result : syncs_.collect()) on_synced(result.file, result.error);
  retention_.reserve(0);
}

void JournalFolder::on_synced(const FilePtr& file, const std::string& error) {
  const bool had_failed = std::exchange(file->sync_failed, !error.empty());
  if (file->sync_failed) {
    file->ever_failed_sync = true;
    count_failure();
    if (!had_failed) warn(error + "; play goes on, but a restart may not find all of that journal");
    if (!file->retired && lock_) syncs_.add(file);
    return;
  }
  file->stage = Stage::named;
  if (file->previous) close(std::exchange(file->previous, nullptr));
  if (file->closed && !file->queued && !file->renamed_by_operator) retention_.offer(file->path, file->size);
}

void JournalFolder::warn(std::string text) {
  if (warnings_.size() < most_warnings) warnings_.push_back(std::move(text));
}

std::vector<std::string> JournalFolder::take_warnings() {
  for (std::string& error : retention_.take_errors()) warn(std::move(error));
  return std::exchange(warnings_, {});
}

}  // namespace netcore::detail
