// How a replay file is framed: a preamble, then records. docs/guide/replays.md has the layout.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "netcore/replay.hpp"

namespace netcore::detail {

inline constexpr std::uint16_t replay_format = 1;
inline constexpr std::size_t preamble_size = 14;

// The one thing in a file that is ever overwritten, so that a journal can be closed on a full disk.
enum class FileState : std::uint8_t { recording, open_journal, closed_journal };

// A first byte below these is the size of a short frame.
enum class RecordKind : std::uint8_t {
  frame = 0xf0,
  room,
  restart,      // a world to go on from, whatever came before
  checkpoint,   // the world that the frames before it led to
  server_data,  // replaces that of the header
};

struct FileRecord {
  RecordKind kind = RecordKind::frame;
  ByteView payload;
  std::size_t offset = 0;
  std::size_t end = 0;
};

Bytes make_preamble(FileState state);
// Adds a record to `out`, whose first byte will lie at `offset` in the file.
void put_record(Bytes& out, std::uint64_t offset, RecordKind kind, ByteView payload);

// Checks a file's bytes as it reads them, and throws ReplayError. It owns neither them nor the name.
class FileParser {
 public:
  FileParser(ByteView content, const std::string& name) : content_{content}, name_{&name} {}

  [[nodiscard]] FileState read_preamble() const;
  // None at the end of the file, and for a last record that is not whole.
  [[nodiscard]] std::optional<FileRecord> read(std::size_t offset) const;

  [[noreturn]] void fail_damaged(std::size_t offset, const std::string& why) const;
  [[noreturn]] void fail_cut_off(std::size_t offset) const;

 private:
  [[nodiscard]] bool has(std::size_t offset, std::uint64_t size) const { return size <= content_.size() - offset; }
  [[nodiscard]] std::optional<FileRecord> reject(std::size_t offset, std::size_t end, const char* why) const;

  ByteView content_;
  const std::string* name_;
};

}  // namespace netcore::detail
