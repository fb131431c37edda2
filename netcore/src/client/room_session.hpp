#pragma once

#include <array>
#include <optional>

#include "client/input_sender.hpp"
#include "client/interpolator.hpp"
#include "client/predictor.hpp"

namespace netcore::detail {

// A client's time in one room, across reconnects. It owns the parts that play there, and calls them in order.
class RoomSession {
 public:
  RoomSession(const msg::Welcome& welcome, const Rules& rules, const ClientOptions& options,
              ServerConnection& connection, LocalSeats& seats, FeedChoice& choice, ReplayRecorder& recorder,
              Notices& notices, FiredEvents& fired, ClientStats& stats, Time now);
  RoomSession(const RoomSession&) = delete;
  RoomSession& operator=(const RoomSession&) = delete;
  ~RoomSession();

  [[nodiscard]] bool continues_with(const msg::Welcome& welcome) const {
    return welcome.info.id == room_.id && welcome.run == run_;
  }
  // `requests` are those of the join, which was sent at `asked_at`.
  void resume(const msg::Welcome& welcome, std::span<const msg::StartFeed> requests, Time asked_at);
  // Until `resume`, nothing is sent and the worlds stay as they are.
  void pause() { visit_.reset(); }
  // The server has stopped any other feed.
  void allow(Mode modes);
  void describe_need(msg::StartFeed& request) const { feeds_.describe_need(request); }

  // Call before the packets and messages of an update are given, which throw DecodeError, and `update` after them.
  void begin_update(Time now);
  void receive_packet(ByteView packet);
  void receive(const BulkMessage& message);
  void receive(const ServerMessage& message) { frames_.receive(message, now_); }
  void update(const Tuning& tuning);
  [[nodiscard]] Time next_update() const;

  [[nodiscard]] std::uint64_t room_id() const { return room_.id; }
  [[nodiscard]] bool is_playing() const;
  [[nodiscard]] const RoomListing& listing() const { return listing_; }
  [[nodiscard]] Feed main_feed() const { return feeds_.main().feed(); }
  [[nodiscard]] Tick events_through() const { return feeds_.main().events_through(); }
  [[nodiscard]] int inputs_due(Time now) const { return visit_ ? sender_.inputs_due(now) : 0; }
  [[nodiscard]] bool is_stale(EntityId id) const { return state_.is_stale(id); }
  void corrupt_world() { frames_.corrupt_world(); }

  // Both are null while the feed is off, or has had no base.
  [[nodiscard]] const PredictionBuffer* worlds(Feed feed) const;
  const Simulation* view(Feed feed, const Tuning& tuning);

 private:
  RoomInfo room_;
  RoomListing listing_;
  std::uint64_t run_;
  std::optional<Visit> visit_;  // none while paused
  Time now_;
  ServerConnection* connection_;
  LocalSeats* seats_;
  ClientStats* stats_;

  LinkMonitor link_;
  ClockSync clocks_;
  EventLedger events_;
  FrameFeedReceiver frames_;
  StateFeedReceiver state_;
  FeedSwitcher feeds_;
  InputSender sender_;
  Predictor predictor_;
  std::array<Interpolator, 2> interpolators_;  // by feed
  std::array<const Simulation*, 2> views_{};   // once drawn in this update
};

}  // namespace netcore::detail
