#include "state_sync/snapshot_format.hpp"

#include <algorithm>

#include "netcore/room.hpp"

namespace netcore::detail {
namespace {

constexpr unsigned usual_age_bits = 2;
constexpr unsigned checksum_bits = 16;
constexpr std::size_t most_unchecked_bits = 1024;
constexpr std::int64_t most_age = std::int64_t{60} * max_tick_rate;

// Words of zeros add nothing, so the padding of the last byte does not count.
std::uint64_t checksum_of(BitReader bits, Tick tick, std::int64_t baseline_age) {
  constexpr std::uint64_t odd = 0x9e3779b97f4a7c15U;
  std::uint64_t sum = static_cast<std::uint64_t>(tick.value) * odd + static_cast<std::uint64_t>(baseline_age);
  for (std::uint64_t factor = odd; bits.left() > 0; factor *= odd) {
    const std::uint64_t mixed = bits.read(static_cast<unsigned>(std::min<std::size_t>(bits.left(), 56))) * factor;
    sum += mixed ^ mixed >> 29U;
  }
  return sum * odd >> (64 - checksum_bits);
}

bool is_alone(const DatagramHeader& header) { return header.index == 0 && header.last; }

void write_rest(BitWriter& out, const DatagramHeader& header, const BitWriter& news, const BitWriter& changes) {
  out.write_small(header.index);
  for (const bool flag : {header.last, header.complete, header.cut, header.has_news}) out.write_flag(flag);
  if (header.complete && !is_alone(header)) {
    out.write_natural(header.range.begin);
    if (!header.last) out.write_natural(header.range.end - header.range.begin);
  }
  if (header.has_news) out.append(news.reader());
  out.append(changes.reader());
}

}  // namespace

void write_datagram(BitWriter& out, Tick tick, const DatagramHeader& header, const BitWriter& news,
                    const BitWriter& changes) {
  const bool checked = !is_alone(header) || changes.size() > most_unchecked_bits;
  const bool plain = header.complete && !header.cut && !header.has_news && !checked;
  out.write_small(static_cast<std::uint64_t>(header.baseline_age), usual_age_bits);
  out.write_flag(plain);
  if (plain) return out.append(changes.reader());

  out.write_flag(checked);
  if (!checked) return write_rest(out, header, news, changes);
  BitWriter rest;
  write_rest(rest, header, news, changes);
  out.write(checksum_of(rest.reader(), tick, header.baseline_age), checksum_bits);
  out.append(rest.reader());
}

DatagramHeader read_datagram_header(BitReader& in, Tick tick) {
  DatagramHeader header{.baseline_age = read_age(in, usual_age_bits)};
  if (in.read_flag()) return header;
  if (in.read_flag()) {
    const std::uint64_t checksum = in.read(checksum_bits);
    if (checksum != checksum_of(in, tick, header.baseline_age)) fail_to_decode("a snapshot is damaged");
  }
  const std::uint64_t index = in.read_small();
  if (index >= max_datagrams) fail_to_decode("a snapshot has too many datagrams");
  header.index = static_cast<std::uint32_t>(index);
  for (bool* flag : {&header.last, &header.complete, &header.cut, &header.has_news}) *flag = in.read_flag();
  if (header.has_news && index > 0) fail_to_decode("a snapshot has news out of place");

  if (!header.complete) header.range.end = 0;
  if (header.complete && !is_alone(header)) {
    PlaceRange& range = header.range;
    range.begin = static_cast<std::uint32_t>(in.read_count(UINT32_MAX));
    if (!header.last) range.end = range.begin + static_cast<std::uint32_t>(in.read_count(UINT32_MAX - range.begin));
  }
  return header;
}

std::int64_t read_age(BitReader& in, unsigned usual_bits) {
  const auto age = static_cast<std::int64_t>(in.read_small(usual_bits));
  if (age > most_age) fail_to_decode("a snapshot looks back too far");
  return age;
}

}  // namespace netcore::detail
