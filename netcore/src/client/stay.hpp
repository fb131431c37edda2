#pragma once

#include <array>
#include <optional>

#include "client/frame_follower.hpp"
#include "client/session.hpp"
#include "client/state_follower.hpp"
#include "client/timing.hpp"

namespace netcore::detail {

// A client's time in one room, across reconnects: its clocks, its feeds and their worlds.
class Stay {
 public:
  Stay(ClientContext& context, Session& session, LocalSeats& seats, const msg::Welcome& welcome);
  Stay(const Stay&) = delete;
  Stay& operator=(const Stay&) = delete;
  ~Stay();

  [[nodiscard]] bool continues_with(const msg::Welcome& welcome) const {
    return welcome.info.id == room_.id && welcome.run == run_;
  }
  // `feeds` are those that the join asked for.
  void resume(const msg::Welcome& welcome, std::span<const msg::StartFeed> feeds);
  // Until `resume`, nothing is sent and the worlds stay as they are.
  void pause();
  // The server has stopped any other feed.
  void allow(Mode modes);
  // A request for a feed, which says what the client still has.
  void describe_need(msg::StartFeed& request) const;

  // These throw DecodeError.
  void receive_packet(ByteView packet);
  void receive(const BulkMessage& message);
  void receive(const msg::HashesDiffer& verdict) { frames_.receive(verdict); }

  void begin_update() { timing_.begin_update(); }
  void update();
  [[nodiscard]] Time next_update() const;

  [[nodiscard]] bool is_playing() const;
  [[nodiscard]] const RoomListing& listing() const { return listing_; }
  [[nodiscard]] Feed main_feed() const { return main_->feed(); }
  [[nodiscard]] Tick events_through() const { return main_->events_through(); }
  [[nodiscard]] int inputs_due(Time now) const;
  [[nodiscard]] bool is_stale(EntityId id) const { return state_.is_stale(id); }
  void corrupt_world() { frames_.corrupt_world(); }

  // Null while the feed is off, or has had no base.
  [[nodiscard]] const Timeline* timeline(Feed feed) const;
  const Simulation* view(Feed feed);

 private:
  struct TickRange {
    Tick first;
    Tick last;
  };

  [[nodiscard]] Follower& follower(Feed feed);
  [[nodiscard]] std::array<Follower*, 2> followers() { return {&frames_, &state_}; }
  [[nodiscard]] Tick view_tick() const;

  void start(Follower& follower);
  void stop(Follower& follower);
  void arrange_feeds();
  [[nodiscard]] bool can_take_over(const Follower& next, const Follower& old) const;
  [[nodiscard]] TickRange ticks_to_stamp(Time now) const;
  bool stamp_inputs();
  [[nodiscard]] Time next_bare_packet() const;
  void send_packet();
  void predict(Follower& follower);
  void settle();

  ClientContext* context_;
  Session* session_;
  LocalSeats* seats_;
  RoomInfo room_;
  RoomListing listing_;
  std::uint64_t run_;
  std::optional<Visit> visit_;  // none while paused
  std::optional<Tick> first_input_;

  Timing timing_;
  EventLedger ledger_;
  FrameFollower frames_;
  StateFollower state_;
  Follower* main_ = &frames_;
  std::array<const Simulation*, 2> views_{};  // by feed, once drawn in this update

  Time next_start_;
  Time sent_at_;
  Time round_trip_told_at_;
  ClientPacket packet_;
  BitWriter bits_;
};

}  // namespace netcore::detail
