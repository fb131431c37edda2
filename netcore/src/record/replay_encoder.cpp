#include "record/replay_encoder.hpp"

#include <stdexcept>

#include "frame_sync/frame_codec.hpp"
#include "record/little_endian.hpp"
#include "record/replay_file.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {
namespace {

constexpr std::int64_t seconds_between_keyframes = 60;
constexpr std::size_t bits_in_empty_frame = 2;

}  // namespace

ReplayEncoder::ReplayEncoder(FileState state, const RoomInfo& room, ByteView server_data)
    : keyframe_period_{room.tick_rate * seconds_between_keyframes}, pending_{make_preamble(state)} {
  put_record(pending_, 0, RecordKind::room, to_bytes(ReplayHeader{room, {server_data.begin(), server_data.end()}}));
  header_size_ = pending_.size();
}

ReplayEncoder::ReplayEncoder(const ReplayFile& file)
    : keyframe_period_{file.room().tick_rate * seconds_between_keyframes},
      written_{file.whole_size()},
      tick_{file.segments().back().last},
      last_keyframe_{file.segments().back().first} {}

void ReplayEncoder::add_frame(const FrameData& frame) {
  bits_.clear();
  write_frame(bits_, frame);
  put_record(pending_, written_, RecordKind::frame, bits_.size() == bits_in_empty_frame ? ByteView{} : bits_.bytes());
  if (tick_) tick_ = *tick_ + 1;
}

void ReplayEncoder::add_frame(const FrameData& frame, const Simulation& world_after, const Outbox* outbox) {
  if (tick_ != world_after.tick() - 1) {
    add_restart(world_after, outbox);
    return;
  }
  if (const Bytes changes = outbox ? outbox->changes() : Bytes{}; outcomes_ || !changes.empty()) {
    // One record, so that a crash cannot part a tick from its messages.
    bits_.clear();
    write_frame(bits_, frame);
    bits_.write_flag(outcomes_.has_value());
    if (outcomes_) outcomes_->write(bits_, world_after);
    add_extended(RecordKind::extended_frame, changes, bits_.bytes());
    tick_ = world_after.tick();
  } else {
    add_frame(frame);
  }
  if (*tick_ - last_keyframe_ >= keyframe_period_) add_checkpoint(world_after);
}

// The outbox goes first, as a file that has its first world takes the place of the one before.
void ReplayEncoder::add_restart(const Simulation& world, const Outbox* outbox) {
  if (const Bytes saved = outbox ? outbox->save() : Bytes{}; !saved.empty())
    add_extended(RecordKind::outbox, saved, {});
  add_keyframe(RecordKind::restart, world);
  if (world.traits().engine) outcomes_.emplace(world);
}

void ReplayEncoder::add_extended(RecordKind kind, ByteView outbox_changes, ByteView rest) {
  Bytes payload{std::byte{extended_format}};
  put_little_endian(payload, static_cast<std::uint32_t>(outbox_changes.size()));
  payload.insert(payload.end(), outbox_changes.begin(), outbox_changes.end());
  payload.insert(payload.end(), rest.begin(), rest.end());
  if (payload.size() > largest_payload) throw std::runtime_error{"the unread messages are larger than 64 MiB"};
  put_record(pending_, written_, kind, payload);
}

void ReplayEncoder::add_keyframe(RecordKind kind, const Simulation& world) {
  const Bytes saved = save_world(world);
  if (saved.size() > max_world_size) throw std::runtime_error{"the world is larger than 16 MiB"};
  Bytes payload;
  put_little_endian(payload, static_cast<std::uint64_t>(world.tick().value));
  payload.insert(payload.end(), saved.begin(), saved.end());
  put_record(pending_, written_, kind, payload);
  tick_ = last_keyframe_ = world.tick();
}

void ReplayEncoder::flush(const std::function<void(std::uint64_t, ByteView)>& write) {
  const std::size_t size = pending_.size();
  try {
    if (server_data_) put_record(pending_, written_, RecordKind::server_data, *server_data_);
    write(written_, pending_);
  } catch (...) {
    pending_.resize(size);
    throw;
  }
  written_ += pending_.size();
  server_data_.reset();
  // A keyframe's worth of memory is not kept for frames of a few bytes.
  constexpr std::size_t kept_capacity = 4096;
  if (pending_.capacity() > kept_capacity) pending_ = Bytes{};
  pending_.clear();
}

void ReplayEncoder::discard() {
  pending_.resize(written_ == 0 ? header_size_ : 0);
  tick_.reset();
}

}  // namespace netcore::detail
