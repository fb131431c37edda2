#include "record/format.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "record/little_endian.hpp"

namespace netcore::detail {
namespace {

constexpr std::string_view magic = "NCREPLAY";
constexpr std::size_t version_offset = 8;
constexpr std::size_t state_offset = 12;

constexpr std::size_t short_head_size = 2;
constexpr std::size_t long_head_size = 10;
constexpr std::size_t checksum_size = 4;
constexpr auto first_long_kind = static_cast<std::uint8_t>(RecordKind::frame);
constexpr auto last_long_kind = static_cast<std::uint8_t>(RecordKind::server_data);

constexpr std::array<std::uint32_t, 256> crc_table = [] {
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
    table[byte] = byte;
    for (int bit = 0; bit < 8; ++bit) table[byte] = (table[byte] >> 1U) ^ (table[byte] % 2 * 0xedb88320);
  }
  return table;
}();

// zlib's crc32(offset, record). Starting from the offset gives away records that were lost, doubled or moved.
std::uint32_t checksum(std::uint64_t offset, ByteView record) {
  auto crc = ~static_cast<std::uint32_t>(offset);
  for (const std::byte byte : record) crc = crc_table[(crc ^ static_cast<std::uint32_t>(byte)) % 256] ^ (crc >> 8U);
  return ~crc;
}

// A number and its complement. A size is checked on its own, or a damaged one would pass for a cut in the file.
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

}  // namespace

Bytes make_preamble(FileState state) {
  Bytes out;
  for (const char letter : magic) out.push_back(static_cast<std::byte>(letter));
  put_guarded(out, replay_format);
  put_guarded(out, static_cast<std::uint8_t>(state));
  return out;
}

void put_record(Bytes& out, std::uint64_t offset, RecordKind kind, ByteView payload) {
  const std::size_t start = out.size();
  if (kind == RecordKind::frame && payload.size() < first_long_kind) {
    put_guarded(out, static_cast<std::uint8_t>(payload.size()));
    if (payload.empty()) return;
  } else {
    put_guarded(out, static_cast<std::uint8_t>(kind));
    put_guarded(out, static_cast<std::uint32_t>(payload.size()));
  }
  out.insert(out.end(), payload.begin(), payload.end());
  put_little_endian(out, checksum(offset + start, ByteView{out}.subspan(start)));
}

FileState FileParser::read_preamble() const {
  for (std::size_t offset = 0; offset < std::min(magic.size(), content_.size()); ++offset) {
    if (content_[offset] != static_cast<std::byte>(magic[offset])) {
      fail_damaged(offset, "it does not start with NCREPLAY, so it may be no replay at all");
    }
  }
  if (!has(0, preamble_size)) fail_cut_off(0);

  const auto version = get_guarded<std::uint16_t>(content_.subspan(version_offset));
  if (!version || *version == 0) fail_damaged(version_offset, "the format's version fails its check");
  if (*version > replay_format) {
    throw ReplayError{ReplayError::Kind::newer_format, *name_ + " is of a newer version: it has replay format " +
                                                           std::to_string(*version) + ", and this program reads " +
                                                           std::to_string(replay_format)};
  }

  const auto state = get_guarded<std::uint8_t>(content_.subspan(state_offset));
  if (!state || FileState{*state} > FileState::closed_journal) fail_damaged(state_offset, "its state fails its check");
  return FileState{*state};
}

std::optional<FileRecord> FileParser::read(std::size_t offset) const {
  if (!has(offset, short_head_size)) return std::nullopt;
  const auto first = get_guarded<std::uint8_t>(content_.subspan(offset));
  if (!first || *first > last_long_kind) {
    return reject(offset, offset + short_head_size, "a record's head fails its check");
  }
  if (*first == 0) return FileRecord{.offset = offset, .end = offset + short_head_size};

  const bool is_long = *first >= first_long_kind;
  const std::size_t head_size = is_long ? long_head_size : short_head_size;
  if (!has(offset, head_size)) return std::nullopt;
  const auto size = is_long ? get_guarded<std::uint32_t>(content_.subspan(offset + short_head_size)) : *first;
  if (!size) return reject(offset, offset + head_size, "a record's length fails its check");
  if (!has(offset, std::uint64_t{*size} + head_size + checksum_size)) return std::nullopt;

  const ByteView checked = content_.subspan(offset, head_size + *size);
  const std::size_t end = offset + checked.size() + checksum_size;
  if (get_little_endian<std::uint32_t>(content_.subspan(end - checksum_size)) != checksum(offset, checked)) {
    return reject(offset, end, "a record fails its checksum");
  }
  return FileRecord{is_long ? RecordKind{*first} : RecordKind::frame, checked.subspan(head_size), offset, end};
}

// After a power cut a file can be longer than what reached the disk. The rest reads as zeros, and counts as cut off.
std::optional<FileRecord> FileParser::reject(std::size_t offset, std::size_t end, const char* why) const {
  const ByteView rest = content_.subspan(end - 1);
  if (std::any_of(rest.begin(), rest.end(), [](std::byte byte) { return byte != std::byte{}; })) {
    fail_damaged(offset, why);
  }
  return std::nullopt;
}

void FileParser::fail_damaged(std::size_t offset, const std::string& why) const {
  throw ReplayError{ReplayError::Kind::damaged, *name_ + " is damaged at offset " + std::to_string(offset) + ": " + why,
                    offset};
}

void FileParser::fail_cut_off(std::size_t offset) const {
  throw ReplayError{ReplayError::Kind::cut_off,
                    *name_ + " is cut off at offset " + std::to_string(offset) + ", before its first world", offset};
}

}  // namespace netcore::detail
