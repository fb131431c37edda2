#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "client/desync_detector.hpp"
#include "client/feed_receiver.hpp"
#include "client/keyframe_uploader.hpp"
#include "client/replay_recorder.hpp"
#include "frame_sync/frame_queue.hpp"
#include "netcore/client_options.hpp"

namespace netcore::detail {

// Keeps a confirmed world by stepping the rules through the server's frames.
class FrameFeedReceiver : public FeedReceiver {
 public:
  FrameFeedReceiver(const Rules& rules, const RoomInfo& room, const ClientOptions& options, const LocalSeats& seats,
                    EventLedger& events, ReplayRecorder& recorder, Notices& notices, ClientStats& stats);

  // Fills in what the client still has, or what it needs repaired.
  void describe_need(msg::StartFeed& request) const;
  [[nodiscard]] bool needs_repair() const { return has_base() && desyncs_.disputed_tick(); }
  [[nodiscard]] DesyncDetector& desyncs() { return desyncs_; }

  // These throw DecodeError.
  void receive(const msg::FrameBase& base);
  void receive(const msg::Frames& frames);
  void receive_live(Epoch epoch, Tick tick, BitReader& in, PacketNote* note);
  // What a relay room says and asks about the world.
  void receive(const ServerMessage& message, Time now);

  // Steps through the waiting frames, within one update's budget.
  void advance(Tick server_tick, Time now);
  [[nodiscard]] bool is_behind() const { return has_base() && !needs_repair() && queue_.waiting() > 0; }
  std::vector<msg::WorldReport> take_reports() { return std::exchange(reports_, {}); }

  [[nodiscard]] std::optional<Acknowledgement> acknowledgement(Tick server_tick) const;
  [[nodiscard]] std::size_t buffered() const { return worlds().size() + static_cast<std::size_t>(queue_.waiting()); }
  void corrupt_world();

 private:
  void step(Time now);
  void note_progress(Tick server_tick, Time now);

  const Rules* rules_;
  const RoomInfo* room_;
  int catch_up_frames_;
  std::optional<Duration> catch_up_time_;
  const LocalSeats* seats_;
  EventLedger* events_;
  ReplayRecorder* recorder_;
  ClientStats* client_stats_;

  std::unique_ptr<Simulation> world_;
  FrameQueue queue_;
  DesyncDetector desyncs_;
  KeyframeUploader uploader_;
  std::vector<msg::WorldReport> reports_;
  Tick base_tick_;
  Tick asked_at_;  // the server's tick when it sent the base
};

}  // namespace netcore::detail
