// Reads and checks a replay's records, with only a small part of the file in memory. All throws are ReplayError.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "netcore/replay.hpp"
#include "platform/file.hpp"
#include "record/format.hpp"

namespace netcore::detail {

// A replay's bytes: a file, as long as it was when it was opened, or a copy in memory.
class ReplaySource {
 public:
  explicit ReplaySource(const std::string& path);
  // `name` is for errors.
  ReplaySource(Bytes content, std::string name);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  // The range must lie within `size`. The result may point into `buffer`.
  [[nodiscard]] ByteView read(std::size_t offset, std::size_t size, Bytes& buffer) const;

  [[noreturn]] void fail_damaged(std::size_t offset, const std::string& why) const;
  [[noreturn]] void fail_cut_off(std::size_t offset) const;

 private:
  std::string name_;
  std::optional<platform::File> file_;
  Bytes content_;
  std::size_t size_ = 0;
};

struct FileRecord {
  RecordKind kind = RecordKind::frame;
  ByteView payload;  // valid until its reader's next call
  std::size_t offset = 0;
  std::size_t end = 0;
};

class RecordReader {
 public:
  // `unsynced_records` is how many records at the end of the file a power cut may have left holes among.
  explicit RecordReader(const ReplaySource& source, std::size_t unsynced_records = 0)
      : source_{&source}, unsynced_records_{unsynced_records} {}

  FileState read_preamble();
  // None at the end of the file, and where a crash or a power cut has cut it off.
  std::optional<FileRecord> read(std::size_t offset);
  // For a record that has been read before.
  FileRecord reread(std::size_t offset);

 private:
  struct Parsed {
    std::optional<FileRecord> record;
    const char* fault = nullptr;  // null if the record is good, or runs past the end of the file
    std::size_t end = 0;          // of the bytes that were checked
  };

  Parsed parse(std::size_t offset);
  bool is_cut_off_at(std::size_t offset, std::size_t end);
  bool has_hole(std::size_t offset, std::size_t end);
  bool is_among_last_records(std::size_t offset);
  bool is_zero(std::size_t offset, std::size_t end);
  [[nodiscard]] bool has(std::size_t offset, std::uint64_t size) const { return size <= source_->size() - offset; }
  ByteView bytes(std::size_t offset, std::size_t size);

  const ReplaySource* source_;
  std::size_t unsynced_records_;
  Bytes buffer_;
  ByteView window_;
  std::size_t window_offset_ = 0;
};

}  // namespace netcore::detail
