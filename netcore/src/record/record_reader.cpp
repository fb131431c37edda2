#include "record/record_reader.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

namespace netcore::detail {
namespace {

constexpr std::size_t version_offset = 8;
constexpr std::size_t state_offset = 12;
constexpr std::size_t short_head_size = 2;
constexpr std::size_t long_head_size = 10;
constexpr std::size_t checksum_size = 4;

constexpr std::size_t window_size = 16 << 10;
constexpr std::size_t sector_size = 512;

}  // namespace

ReplaySource::ReplaySource(const std::string& path) : name_{path} {
  try {
    size_ = static_cast<std::size_t>(file_.emplace(path, platform::File::Access::read).size());
  } catch (const std::system_error& error) {
    throw ReplayError{ReplayError::Kind::unreadable, error.what()};
  }
}

ReplaySource::ReplaySource(Bytes content, std::string name)
    : name_{std::move(name)}, content_{std::move(content)}, size_{content_.size()} {}

ByteView ReplaySource::read(std::size_t offset, std::size_t size, Bytes& buffer) const {
  if (!file_) return ByteView{content_}.subspan(offset, size);
  try {
    buffer.resize(size);
    if (file_->read_at(offset, buffer).size() == size) return buffer;
  } catch (const std::system_error& error) {
    throw ReplayError{ReplayError::Kind::unreadable, error.what()};
  }
  throw ReplayError{ReplayError::Kind::unreadable, name_ + " was shortened while it was being read"};
}

void ReplaySource::fail_damaged(std::size_t offset, const std::string& why) const {
  throw ReplayError{ReplayError::Kind::damaged, name_ + " is damaged at offset " + std::to_string(offset) + ": " + why,
                    offset};
}

void ReplaySource::fail_cut_off(std::size_t offset) const {
  throw ReplayError{ReplayError::Kind::cut_off,
                    name_ + " is cut off at offset " + std::to_string(offset) + ", before its first world", offset};
}

FileState RecordReader::read_preamble() {
  const ByteView preamble = bytes(0, std::min(preamble_size, source_->size()));
  for (std::size_t offset = 0; offset < std::min(replay_magic.size(), preamble.size()); ++offset) {
    if (preamble[offset] != static_cast<std::byte>(replay_magic[offset])) {
      source_->fail_damaged(offset, "it does not start with NCREPLAY, so it may be no replay at all");
    }
  }
  if (preamble.size() < preamble_size) source_->fail_cut_off(0);

  const auto version = get_guarded<std::uint16_t>(preamble.subspan(version_offset));
  if (!version || *version == 0) source_->fail_damaged(version_offset, "the format's version fails its check");
  if (*version > replay_format) {
    throw ReplayError{ReplayError::Kind::newer_format,
                      source_->name() + " is of a newer version: it has replay format " + std::to_string(*version) +
                          ", and this program reads " + std::to_string(replay_format)};
  }

  const auto state = get_guarded<std::uint8_t>(preamble.subspan(state_offset));
  if (!state || FileState{*state} > FileState::closed_journal) {
    source_->fail_damaged(state_offset, "its state fails its check");
  }
  return FileState{*state};
}

std::optional<FileRecord> RecordReader::read(std::size_t offset) {
  const Parsed parsed = parse(offset);
  if (parsed.fault && !is_cut_off_at(offset, parsed.end)) source_->fail_damaged(offset, parsed.fault);
  return parsed.record;
}

FileRecord RecordReader::reread(std::size_t offset) {
  const std::optional<FileRecord> record = parse(offset).record;
  if (!record) source_->fail_damaged(offset, "it has changed since it was opened");
  return *record;
}

RecordReader::Parsed RecordReader::parse(std::size_t offset) {
  if (!has(offset, short_head_size)) return {};
  const auto first = get_guarded<std::uint8_t>(bytes(offset, short_head_size));
  if (!first || *first > last_long_kind) return {{}, "a record's head fails its check", offset + short_head_size};
  if (*first == 0) return {FileRecord{.offset = offset, .end = offset + short_head_size}};

  const bool is_long = *first >= first_long_kind;
  const std::size_t head_size = is_long ? long_head_size : short_head_size;
  if (!has(offset, head_size)) return {};
  const auto size = is_long ? get_guarded<std::uint32_t>(bytes(offset, head_size).subspan(short_head_size)) : *first;
  if (!size) return {{}, "a record's length fails its check", offset + head_size};
  if (!has(offset, std::uint64_t{*size} + head_size + checksum_size)) return {};
  if (*size > largest_payload) source_->fail_damaged(offset, "a record is larger than 64 MiB");

  const ByteView whole = bytes(offset, head_size + *size + checksum_size);
  const ByteView checked = whole.first(head_size + *size);
  const std::size_t end = offset + whole.size();
  if (get_little_endian<std::uint32_t>(whole.last(checksum_size)) != record_checksum(offset, checked)) {
    return {{}, "a record fails its checksum", end};
  }
  return {FileRecord{is_long ? RecordKind{*first} : RecordKind::frame, checked.subspan(head_size), offset, end}};
}

// What had not reached the disk at a power cut reads as zeros: all the rest of the file, or, as a disk writes in any
// order, some sectors near its end.
bool RecordReader::is_cut_off_at(std::size_t offset, std::size_t end) {
  return is_zero(end - 1, source_->size()) || (has_hole(offset, end) && is_among_last_records(end));
}

bool RecordReader::has_hole(std::size_t offset, std::size_t end) {
  while (offset < end) {
    const std::size_t sector_end = std::min((offset / sector_size + 1) * sector_size, source_->size());
    if (is_zero(offset, sector_end)) return true;
    offset = sector_end;
  }
  return false;
}

// Looks for records at every offset, as the hole has hidden where they start. Chance does not pass a checksum.
bool RecordReader::is_among_last_records(std::size_t offset) {
  std::size_t records = 0;
  // Bytes that only look like records must not make this quadratic.
  std::size_t allowance = 8 * (source_->size() - offset);
  while (offset < source_->size() && records < unsynced_records_) {
    const Parsed parsed = parse(offset);
    const std::size_t wasted = parsed.fault ? parsed.end - offset : 0;
    if (wasted > allowance) return false;
    allowance -= wasted;
    const bool is_checked = parsed.record && !parsed.record->payload.empty();
    records += is_checked ? 1 : 0;
    offset = is_checked ? parsed.record->end : offset + 1;
  }
  return records < unsynced_records_;
}

bool RecordReader::is_zero(std::size_t offset, std::size_t end) {
  for (; offset < end; offset += sector_size) {
    const ByteView part = bytes(offset, std::min(sector_size, end - offset));
    if (std::any_of(part.begin(), part.end(), [](std::byte byte) { return byte != std::byte{}; })) return false;
  }
  return true;
}

ByteView RecordReader::bytes(std::size_t offset, std::size_t size) {
  if (offset < window_offset_ || offset + size > window_offset_ + window_.size()) {
    window_ = {};  // in case the read fails
    window_ = source_->read(offset, std::min(std::max(size, window_size), source_->size() - offset), buffer_);
    window_offset_ = offset;
  }
  return window_.subspan(offset - window_offset_, size);
}

}  // namespace netcore::detail
