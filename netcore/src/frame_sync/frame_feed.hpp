#pragma once

#include <optional>

#include "frame_sync/frame_log.hpp"
#include "frame_sync/keyframe_source.hpp"
#include "wire/live.hpp"
#include "wire/messages.hpp"

namespace netcore::detail {

// The server's side of one client's frame feed.
class FrameFeed {
 public:
  // The log and the keyframes must outlive the feed.
  FrameFeed(const msg::StartFeed& request, const FrameLog& log, KeyframeSource& keyframes)
      : epoch_{request.epoch}, unanswered_{request}, log_{&log}, keyframes_{&keyframes} {}

  [[nodiscard]] Epoch epoch() const { return epoch_; }
  // False for a tick that has not happened.
  bool acknowledge(Tick tick);

  // All frames that are not acknowledged. False if they pass a packet or the budget, in bits. They then go as bulk
  // data, which repeats none.
  bool write_live(BitWriter& out, std::size_t budget);
  // The base, and then whatever is too much for a live packet.
  std::optional<BulkMessage> next_bulk();
  // The log has lost frames that the client needs, and there is no keyframe to take their place.
  [[nodiscard]] bool is_stranded() const;

 private:
  [[nodiscard]] bool fits_live() const;
  [[nodiscard]] bool can_resume(const msg::StartFeed& request) const;
  bool is_resuming_cheaper(Tick have);
  msg::FrameBase choose_base(const msg::StartFeed& request);
  msg::FrameBase start_from(const Keyframe& keyframe);
  msg::FrameBase start_after(Tick tick, msg::FrameBase::Kind kind);

  Epoch epoch_;
  std::optional<msg::StartFeed> unanswered_;
  Tick cursor_;
  std::size_t live_bits_ = feed_bits;
  const FrameLog* log_;
  KeyframeSource* keyframes_;
};

}  // namespace netcore::detail
