#include "record/replay_file.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "frame_sync/frame_codec.hpp"
#include "platform/file.hpp"
#include "record/little_endian.hpp"
#include "world/field_list.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {
namespace {

constexpr std::size_t tick_size = sizeof(std::uint64_t);
constexpr std::uint64_t highest_tick = std::uint64_t{1} << 42U;

Bytes read_content(const std::string& path) {
  try {
    const platform::File file{path, platform::File::Access::read};
    // Something that is no replay is refused before it is read, however large it is.
    const Bytes start = file.read_start(preamble_size);
    static_cast<void>(FileParser{start, path}.read_preamble());
    if (file.size() > max_replay_size) {
      throw ReplayError{ReplayError::Kind::unreadable, path + " is larger than a replay may be, 1 GiB"};
    }
    return file.read_start(max_replay_size);
  } catch (const std::system_error& error) {
    throw ReplayError{ReplayError::Kind::unreadable, error.what()};
  }
}

Tick tick_of(const FileRecord& keyframe) {
  return {static_cast<std::int64_t>(get_little_endian<std::uint64_t>(keyframe.payload))};
}

}  // namespace

ReplayFile::ReplayFile(const std::string& path) : ReplayFile{read_content(path), path} {}

ReplayFile::ReplayFile(Bytes content, std::string name) : content_{std::move(content)}, name_{std::move(name)} {
  read_header();
  index_records();
  summarize();
}

void ReplayFile::read_header() {
  static_cast<void>(parser().read_preamble());
  const std::optional<FileRecord> record = parser().read(preamble_size);
  if (!record) parser().fail_cut_off(preamble_size);
  if (record->kind != RecordKind::room) parser().fail_damaged(preamble_size, "its first record names no room");
  header_ = blaming(preamble_size, [&] { return from_bytes<ReplayHeader>(record->payload); });
  body_offset_ = whole_size_ = record->end;
}

void ReplayFile::index_records() {
  while (const std::optional<FileRecord> record = parser().read(whole_size_)) {
    if (record->kind == RecordKind::room) parser().fail_damaged(record->offset, "it names a second room");
    if (record->kind == RecordKind::server_data) {
      header_.server_data.assign(record->payload.begin(), record->payload.end());
    } else {
      index_play(*record);
    }
    whole_size_ = record->end;
  }
  if (stretches_.empty() && room().relay) stretches_.push_back({.frames_offset = body_offset_});
  if (stretches_.empty()) parser().fail_cut_off(whole_size_);
}

void ReplayFile::index_play(const FileRecord& record) {
  if (stretches_.empty() && record.kind != RecordKind::restart) {
    if (!room().relay) parser().fail_damaged(record.offset, "its first world is missing");
    stretches_.push_back({.frames_offset = body_offset_});
  }
  if (record.kind == RecordKind::frame) {
    stretches_.back().last = stretches_.back().last + 1;
  } else {
    index_keyframe(record);
  }
}

void ReplayFile::index_keyframe(const FileRecord& record) {
  if (record.payload.size() < tick_size || get_little_endian<std::uint64_t>(record.payload) > highest_tick) {
    parser().fail_damaged(record.offset, "a keyframe has no valid tick");
  }
  const Tick tick = tick_of(record);
  if (record.kind == RecordKind::checkpoint && tick != stretches_.back().last) {
    parser().fail_damaged(record.offset, "a keyframe is not at the tick that the frames before it reach");
  }
  while (!stretches_.empty() && stretches_.back().first >= tick) stretches_.pop_back();
  if (!stretches_.empty()) stretches_.back().last = std::min(stretches_.back().last, tick);
  stretches_.push_back({tick, tick, record, record.end});
}

void ReplayFile::summarize() {
  info_ = {.game = room().game,
           .rules_version = room().game_version,
           .room = room().name,
           .tick_rate = room().tick_rate,
           .relay = room().relay,
           .first_tick = stretches_.front().first,
           .last_tick = stretches_.back().last,
           .bytes = content_.size()};
  for (const Stretch& stretch : stretches_) {
    info_.frames += stretch.last - stretch.first;
    if (stretch.keyframe) ++info_.keyframes;
  }
  if (whole_size_ < content_.size()) info_.cut_at = whole_size_;
}

FileRecord ReplayFile::next_frame(std::size_t offset) const {
  FileRecord record = record_at(offset);
  while (record.kind != RecordKind::frame) record = record_at(record.end);
  return record;
}

void ReplayFile::expect_game(const Rules& rules) const {
  const auto refuse = [this](const std::string& why) { throw ReplayError{ReplayError::Kind::other_game, name_ + why}; };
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

std::unique_ptr<Simulation> ReplayFile::load(const Rules& rules, const std::optional<FileRecord>& keyframe) const {
  if (!keyframe) return blaming(preamble_size, [&] { return first_world(rules, room()); });
  return blaming(keyframe->offset, [&] {
    std::unique_ptr<Simulation> world = load_world(rules, room(), keyframe->payload.subspan(tick_size));
    if (world->tick() != tick_of(*keyframe)) fail_to_decode("its world is of another tick");
    return world;
  });
}

void ReplayFile::decode(const FileRecord& record, FrameData& frame) const {
  frame.clear();
  if (record.payload.empty()) return;
  blaming(record.offset, [&] {
    BitReader in{record.payload};
    read_frame(in, frame);
    in.expect_end();
  });
}

}  // namespace netcore::detail
