// How a replay file is framed: a preamble, then records. docs/guide/replays.md has the layout.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "netcore/types.hpp"
#include "record/little_endian.hpp"

namespace netcore::detail {

inline constexpr std::string_view replay_magic = "NCREPLAY";
inline constexpr std::uint16_t replay_format = 1;
inline constexpr std::size_t preamble_size = 14;

// The only bytes that are ever overwritten, so that a journal can be closed on a full disk.
enum class FileState : std::uint8_t { recording, open_journal, closed_journal };

// A first byte below these is the size of a short frame.
enum class RecordKind : std::uint8_t {
  frame = 0xf0,
  room,
  restart,      // a world to go on from, whatever came before
  checkpoint,   // the world that the frames before it led to
  server_data,  // replaces that of the header
  // These two start with `extended_format`, a size and that many bytes of changes to the room's Outbox.
  extended_frame,  // then a frame, a flag, and if that is set the frame's outcome
  outbox,          // nothing follows
};
inline constexpr auto first_long_kind = static_cast<std::uint8_t>(RecordKind::frame);
inline constexpr auto last_long_kind = static_cast<std::uint8_t>(RecordKind::outbox);
inline constexpr std::uint8_t extended_format = 1;
inline constexpr std::size_t largest_payload = 64 << 20;

constexpr bool is_frame(RecordKind kind) { return kind == RecordKind::frame || kind == RecordKind::extended_frame; }
constexpr bool is_keyframe(RecordKind kind) { return kind == RecordKind::restart || kind == RecordKind::checkpoint; }
constexpr bool is_extended(RecordKind kind) { return kind >= RecordKind::extended_frame; }

Bytes make_preamble(FileState state);
// Adds a record to `out`, whose first byte will lie at `offset` in the file.
void put_record(Bytes& out, std::uint64_t offset, RecordKind kind, ByteView payload);

// zlib's crc32(offset, record). Starting from the offset exposes records that were lost, doubled or moved.
std::uint32_t record_checksum(std::uint64_t offset, ByteView record);

// A number and its complement. A length needs a check of its own, or a damaged one would look like a file cut short.
template <class T>
void put_guarded(Bytes& out, T value) {
  put_little_endian(out, value);
  put_little_endian(out, static_cast<T>(~value));
}

template <class T>
std::optional<T> get_guarded(ByteView bytes) {
  const auto value = get_little_endian<T>(bytes);
  if (get_little_endian<T>(bytes.subspan(sizeof(T))) != static_cast<T>(~value)) return std::nullopt;
  return value;
}

}  // namespace netcore::detail
