#include "state_sync/snapshot_writer.hpp"

#include <algorithm>

#include "wire/packing.hpp"

namespace netcore::detail {
namespace {

constexpr std::size_t largest_header_bits = 160;
constexpr std::size_t largest_op_bits = 6;

constexpr std::size_t bits_of_small(std::uint64_t value) { return 2 * std::size_t{width_of(value + 1)} + 1; }

bool continues(const Change& before, const Change& change) {
  const Op op = change.encoding.op;
  return is_run(op) && op == before.encoding.op && change.place == before.place + before.length;
}

// Never less than what is written for it. A run's length takes at most two bits more for each doubling.
std::size_t most_bits_of(const Change& change, const Change* before) {
  const std::size_t fields = change.encoding.size();
  const EntityId id = change.replica->id;
  if (goes_by_id(change.encoding.op)) {
    return fields + largest_op_bits + 24 + width_of(id.spawner.value) + width_of(id.serial);
  }
  const std::uint32_t skipped = change.place - (before && !goes_by_id(before->encoding.op) ? before->place : 0);
  return fields + largest_op_bits + bits_of_small(skipped) + bits_of_small(change.length);
}

// How many of the changes fit in so many bits, not counting those that are in every datagram.
std::size_t count_fitting(std::span<const Change> changes, std::size_t room) {
  const Change* before = nullptr;
  std::size_t run = 0;
  std::size_t count = 0;
  for (const Change& change : changes) {
    const bool in_run = before && change.length == 1 && continues(*before, change);
    run = in_run ? run + 1 : 1;
    const std::size_t bits =
        in_run ? change.encoding.size() + (std::has_single_bit(run) ? 2 : 0) : most_bits_of(change, before);
    if (change.datagram != Change::every_datagram) {
      if (bits > room) break;
      room -= bits;
    }
    before = &change;
    ++count;
  }
  return count;
}

}  // namespace

std::span<const BitWriter> SnapshotWriter::write(const Snapshot& snapshot, std::size_t capacity) {
  std::size_t reserved = largest_header_bits;
  repeated_.clear();
  for (const Change& change : snapshot.changes) {
    if (change.datagram != Change::every_datagram) continue;
    repeated_.push_back(&change);
    reserved += most_bits_of(change, nullptr);
  }

  DatagramHeader header = snapshot.header;
  for (std::span<Change> rest = snapshot.changes; header.index < max_datagrams; ++header.index) {
    const std::size_t taken = reserved + (header.has_news ? snapshot.news.size() : 0);
    if (taken > capacity) break;
    const std::span<Change> own = rest.first(count_fitting(rest, capacity - taken));
    rest = rest.subspan(own.size());
    header.last = rest.empty();
    header.range.end = header.last ? UINT32_MAX : rest.front().place;
    if (own.empty() && !header.last && !header.has_news) break;

    body_.clear();
    next_place_ = 0;
    last_id_ = {};
    for (const Change* change : repeated_) {
      if (change < own.data()) write_changes({change, 1}, snapshot.encodings);
    }
    write_changes(own, snapshot.encodings);
    for (const Change* change : repeated_) {
      if (change >= rest.data()) write_changes({change, 1}, snapshot.encodings);
    }
    body_.write_small(static_cast<std::uint64_t>(Op::end), usual_op_bits);
    for (Change& change : own) {
      if (change.datagram != Change::every_datagram) change.datagram = static_cast<std::uint8_t>(header.index);
    }

    if (datagrams_.size() == header.index) datagrams_.emplace_back();
    datagrams_[header.index].clear();
    write_datagram(datagrams_[header.index], snapshot.tick, header, snapshot.news, body_);
    if (header.last) return std::span{datagrams_}.first(header.index + 1);
    header.range.begin = header.range.end;
    header.has_news = false;
  }
  return {};
}

void SnapshotWriter::write_changes(std::span<const Change> changes, const BitWriter& encodings) {
  while (!changes.empty()) {
    const Change& first = changes.front();
    const Op op = first.encoding.op;
    std::size_t count = 1;
    while (count < changes.size() && continues(changes[count - 1], changes[count])) ++count;

    body_.write_small(static_cast<std::uint64_t>(op), usual_op_bits);
    if (goes_by_id(op)) {
      write_next_id(body_, std::exchange(last_id_, first.replica->id), first.replica->id);
    } else {
      body_.write_small(first.place - next_place_, usual_skip_bits);
      next_place_ = changes[count - 1].place + changes[count - 1].length;
      if (is_run(op)) body_.write_small(next_place_ - first.place - 1);
    }
    for (const Change& change : changes.first(count)) {
      BitReader fields = encodings.reader(change.encoding.begin, change.encoding.end);
      const auto size = static_cast<unsigned>(fields.left());
      size <= word_bits ? body_.write(fields.read(size), size) : body_.append(fields);
    }
    changes = changes.subspan(count);
  }
}

}  // namespace netcore::detail
