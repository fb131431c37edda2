#include "record/format.hpp"

#include <array>

namespace netcore::detail {
namespace {

constexpr std::array<std::uint32_t, 256> crc_table = [] {
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
    table[byte] = byte;
    for (int bit = 0; bit < 8; ++bit) table[byte] = (table[byte] >> 1U) ^ (table[byte] % 2 * 0xedb88320);
  }
  return table;
}();

}  // namespace

std::uint32_t record_checksum(std::uint64_t offset, ByteView record) {
  auto crc = ~static_cast<std::uint32_t>(offset);
  for (const std::byte byte : record) crc = crc_table[(crc ^ static_cast<std::uint32_t>(byte)) % 256] ^ (crc >> 8U);
  return ~crc;
}

Bytes make_preamble(FileState state) {
  Bytes out;
  for (const char letter : replay_magic) out.push_back(static_cast<std::byte>(letter));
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
  put_little_endian(out, record_checksum(offset + start, ByteView{out}.subspan(start)));
}

}  // namespace netcore::detail
