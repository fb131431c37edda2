#include "record/replay_file.hpp"

#include <algorithm>
#include <utility>

#include "frame_sync/frame_codec.hpp"
#include "netcore/text.hpp"
#include "record/little_endian.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {
namespace {

constexpr std::size_t tick_size = sizeof(std::uint64_t);
constexpr std::uint64_t highest_tick = std::uint64_t{1} << 42U;
// Twice what a power cut may lose, as joins and options are records too.
constexpr std::size_t unsynced_seconds = 4;

Tick tick_of(const FileRecord& keyframe) {
  return {static_cast<std::int64_t>(get_little_endian<std::uint64_t>(keyframe.payload))};
}

}  // namespace

ReplayStart read_replay_start(const ReplaySource& source) {
  return with_replay_errors(source, preamble_size, [&] {
    RecordReader reader{source};
    const FileState state = reader.read_preamble();
    if (source.size() > max_replay_size) {
      throw ReplayError{ReplayError::Kind::unreadable, source.name() + " is larger than a replay may be, 1 GiB"};
    }
    const std::optional<FileRecord> record = reader.read(preamble_size);
    if (!record) source.fail_cut_off(preamble_size);
    if (record->kind != RecordKind::room) source.fail_damaged(preamble_size, "its first record names no room");
    return ReplayStart{state, from_bytes<ReplayHeader>(record->payload), record->end};
  });
}

ReplayFile::ReplayFile(ReplaySource source)
    : source_{std::move(source)}, start_{read_replay_start(source_)}, whole_size_{start_.end} {
  with_replay_errors(source_, body_offset(), [this] {
    index_records();
    summarize();
  });
}

ReplayFile::Extended ReplayFile::split(const FileRecord& record) const {
  constexpr std::size_t head_size = 1 + sizeof(std::uint32_t);
  const int format = record.payload.empty() ? 0 : std::to_integer<int>(record.payload.front());
  if (format > extended_format) {
    throw ReplayError{ReplayError::Kind::newer_format,
                      source_.name() + " is of a newer version: it has a record of format " + std::to_string(format) +
                          ", and this program reads " + std::to_string(extended_format)};
  }
  if (format == 0 || record.payload.size() < head_size) source_.fail_damaged(record.offset, "a record has no version");
  const std::size_t size = get_little_endian<std::uint32_t>(record.payload.subspan(1));
  const ByteView body = record.payload.subspan(head_size);
  if (size > body.size()) source_.fail_damaged(record.offset, "a record's messages run past its end");
  return {body.first(size), body.subspan(size)};
}

void ReplayFile::index_records() {
  RecordReader reader{source_, unsynced_seconds * static_cast<std::size_t>(room().tick_rate)};
  while (const std::optional<FileRecord> record = reader.read(whole_size_)) {
    if (record->kind == RecordKind::room) source_.fail_damaged(record->offset, "it names a second room");
    if (is_extended(record->kind) && !split(*record).outbox_changes.empty()) outbox_offsets_.push_back(record->offset);
    if (record->kind == RecordKind::server_data) {
      start_.header.server_data.assign(record->payload.begin(), record->payload.end());
    } else if (record->kind != RecordKind::outbox) {
      index_frame_or_keyframe(*record);
    }
    whole_size_ = record->end;
  }
  if (segments_.empty() && room().relay) segments_.push_back({.frames_offset = body_offset()});
  if (segments_.empty()) source_.fail_cut_off(whole_size_);
}

void ReplayFile::index_frame_or_keyframe(const FileRecord& record) {
  if (segments_.empty() && record.kind != RecordKind::restart) {
    if (!room().relay) source_.fail_damaged(record.offset, "its first world is missing");
    segments_.push_back({.frames_offset = body_offset()});
  }
  if (is_frame(record.kind)) {
    segments_.back().last = segments_.back().last + 1;
  } else {
    index_keyframe(record);
  }
}

void ReplayFile::index_keyframe(const FileRecord& record) {
  if (record.payload.size() < tick_size || get_little_endian<std::uint64_t>(record.payload) > highest_tick) {
    source_.fail_damaged(record.offset, "a keyframe has no valid tick");
  }
  const Tick tick = tick_of(record);
  if (record.kind == RecordKind::checkpoint && tick != segments_.back().last) {
    source_.fail_damaged(record.offset, "a keyframe is not at the tick that the frames before it reach");
  }
  while (!segments_.empty() && segments_.back().first >= tick) segments_.pop_back();
  if (!segments_.empty()) segments_.back().last = std::min(segments_.back().last, tick);
  segments_.push_back({tick, tick, record.offset, record.end});
}

void ReplayFile::summarize() {
  info_ = {.game = room().game,
           .rules_version = room().game_version,
           .room = room().name,
           .tick_rate = room().tick_rate,
           .relay = room().relay,
           .journal = start_.state != FileState::recording,
           .first_tick = segments_.front().first,
           .last_tick = segments_.back().last,
           .bytes = source_.size()};
  Tick reached = info_.first_tick;
  for (const Segment& segment : segments_) {
    if (segment.first > reached) info_.gaps.push_back({reached, segment.first});
    reached = segment.last;
    info_.frames += segment.last - segment.first;
    if (segment.keyframe_offset) ++info_.keyframes;
  }
  if (whole_size_ < source_.size()) info_.cut_at = whole_size_;
}

void ReplayFile::expect_game(const Rules& rules) const {
  const auto refuse = [this](const std::string& why) {
    throw ReplayError{ReplayError::Kind::other_game, source_.name() + why};
  };
  const GameId game = rules.id();
  if (room().game != game.name) {
    refuse(" is of another game: " + in_quotes(room().game) + ", not " + in_quotes(game.name));
  }
  if (room().game_version != game.version) {
    refuse(std::string{" is of "} + (room().game_version > game.version ? "a newer" : "an older") +
           " version of the rules: " + std::to_string(room().game_version) + ", not " + std::to_string(game.version));
  }
  if (room().assets_hash != rules.assets_hash()) refuse(" was recorded with other assets than this machine has");
}

std::unique_ptr<Simulation> ReplayFile::load(const Rules& rules, std::optional<std::size_t> keyframe_offset) const {
  if (!keyframe_offset) return with_replay_errors(source_, preamble_size, [&] { return first_world(rules, room()); });
  return with_replay_errors(source_, *keyframe_offset, [&] {
    RecordReader reader{source_};
    const FileRecord keyframe = reader.reread(*keyframe_offset);
    if (keyframe.payload.size() < tick_size) fail_to_decode("it is no keyframe");
    std::unique_ptr<Simulation> world = load_world(rules, room(), keyframe.payload.subspan(tick_size));
    if (world->tick() != tick_of(keyframe)) fail_to_decode("its world is of another tick");
    return world;
  });
}

Outbox ReplayFile::load_outbox() const {
  Outbox outbox;
  RecordReader reader{source_};
  for (const std::size_t offset : outbox_offsets_) {
    with_replay_errors(source_, offset, [&] { outbox.apply(split(reader.reread(offset)).outbox_changes); });
  }
  return outbox;
}

std::optional<BitReader> ReplayFile::decode(const FileRecord& record, FrameData& frame) const {
  frame.clear();
  if (record.payload.empty()) return std::nullopt;
  return with_replay_errors(source_, record.offset, [&]() -> std::optional<BitReader> {
    BitReader in{is_extended(record.kind) ? split(record).rest : record.payload};
    read_frame(in, frame);
    if (is_extended(record.kind) && in.read_flag()) return in;
    in.expect_end();
    return std::nullopt;
  });
}

void ReplayFile::for_each_frame(const std::function<void(const FrameData&)>& visit) const {
  RecordReader reader{source_};
  FrameData frame;
  for (std::size_t offset = body_offset(); offset < whole_size_;) {
    const FileRecord record = reader.reread(offset);
    offset = record.end;
    if (!is_frame(record.kind)) continue;
    decode(record, frame);
    visit(frame);
  }
}

}  // namespace netcore::detail
