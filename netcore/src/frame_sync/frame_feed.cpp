#include "frame_sync/frame_feed.hpp"

#include <algorithm>

#include "wire/live.hpp"

namespace netcore::detail {
namespace {

using Kind = msg::FrameBase::Kind;

constexpr std::size_t history_chunk_bits = std::size_t{4096} * 8;
// Even empty frames cost a step each, so a long run of them is dearer than its bits suggest.
constexpr std::int64_t most_resumed_ticks = 3600;

}  // namespace

// Only an acknowledgement moves the cursor past live frames: one that was merely sent may be lost.
bool FrameFeed::acknowledge(Tick tick) {
  if (tick > log_->newest()) return false;
  cursor_ = std::max(cursor_, tick);
  return true;
}

bool FrameFeed::fits_live() const {
  constexpr std::size_t count_bits = 32;
  return !unanswered_ && log_->reaches(cursor_) && log_->bits_after(cursor_) + count_bits <= live_bits_;
}

bool FrameFeed::write_live(BitWriter& out, std::size_t budget) {
  live_bits_ = std::min(budget, feed_bits);
  if (!fits_live()) return false;
  out.write_small(static_cast<std::uint64_t>(log_->newest() - cursor_), 2);
  log_->write_after(cursor_, out);
  return true;
}

bool FrameFeed::is_stranded() const {
  if (log_->reaches(keyframes_->latest_tick())) return false;
  return unanswered_ ? !can_resume(*unanswered_) : !log_->reaches(cursor_);
}

std::optional<BulkMessage> FrameFeed::next_bulk() {
  if (fits_live() || is_stranded()) return std::nullopt;
  if (const auto request = std::exchange(unanswered_, std::nullopt)) return choose_base(*request);
  if (!log_->reaches(cursor_)) return start_from(keyframes_->latest());

  // This channel loses nothing, so what it is given counts as delivered.
  BitWriter bits;
  const Tick before = cursor_;
  cursor_ = log_->write_after(before, bits, history_chunk_bits);
  return msg::Frames{epoch_, before + 1, static_cast<std::uint32_t>(cursor_ - before), bits.to_bytes()};
}

bool FrameFeed::can_resume(const msg::StartFeed& request) const {
  return request.have && !request.repair && log_->reaches(*request.have);
}

bool FrameFeed::is_resuming_cheaper(Tick have) {
  const Keyframe& latest = keyframes_->latest();
  const std::uint64_t keyframe_bits = latest.bytes.size() * 8 + log_->bits_after(latest.tick);
  return latest.tick - have <= most_resumed_ticks &&
         log_->bits_after(have) <= std::max<std::uint64_t>(feed_bits, keyframe_bits);
}

msg::FrameBase FrameFeed::choose_base(const msg::StartFeed& request) {
  if (request.repair && request.have) {
    const Keyframe* disputed = keyframes_->checkpoint_at(*request.have);
    if (disputed && log_->reaches(disputed->tick)) return start_from(*disputed);
  }
  if (can_resume(request)) {
    const bool wanted = request.base == Base::history || !log_->reaches(keyframes_->latest_tick()) ||
                        (request.base == Base::cheapest && is_resuming_cheaper(*request.have));
    if (wanted) return start_after(*request.have, Kind::resume);
  }
  return start_from(request.base == Base::history && log_->is_whole() ? keyframes_->first() : keyframes_->latest());
}

msg::FrameBase FrameFeed::start_from(const Keyframe& keyframe) {
  msg::FrameBase base = start_after(keyframe.tick, keyframe.bytes.empty() ? Kind::first_world : Kind::keyframe);
  base.keyframe = keyframe.bytes;
  return base;
}

msg::FrameBase FrameFeed::start_after(Tick tick, Kind kind) {
  cursor_ = tick;
  return {.epoch = epoch_, .kind = kind, .server_tick = log_->newest()};
}

}  // namespace netcore::detail
