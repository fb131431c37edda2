#pragma once

#include <memory>
#include <optional>

#include "client/desync_watch.hpp"
#include "client/follower.hpp"
#include "frame_sync/frame_queue.hpp"

namespace netcore::detail {

class Session;

// Keeps a confirmed world by stepping the rules through the server's frames.
class FrameFollower : public Follower {
 public:
  FrameFollower(ClientContext& context, const RoomInfo& room, const LocalSeats& seats, EventLedger& ledger)
      : Follower{Feed::frame, context, seats}, room_{&room}, seats_{&seats}, ledger_{&ledger}, watch_{context, room} {}

  // Fills in what the client still has, or what it needs repaired.
  void describe_need(msg::StartFeed& request) const;
  [[nodiscard]] bool needs_repair() const { return has_base() && watch_.disputed_tick(); }
  [[nodiscard]] DesyncWatch& watch() { return watch_; }

  // These throw DecodeError.
  void receive(const msg::FrameBase& base);
  void receive(const msg::Frames& frames);
  void receive_live(Epoch epoch, Tick tick, BitReader& in, PacketNote* note);
  void receive(const msg::HashesDiffer& verdict);

  // Steps through the waiting frames, within one update's budget.
  void advance(Session& session);
  [[nodiscard]] bool is_behind() const { return has_base() && !needs_repair() && queue_.waiting() > 0; }

  [[nodiscard]] std::optional<Acknowledgement> acknowledgement() const;
  [[nodiscard]] std::size_t buffered() const { return timeline.size() + static_cast<std::size_t>(queue_.waiting()); }
  void corrupt_world();

 private:
  void step(Session& session);
  void note_progress();

  const RoomInfo* room_;
  const LocalSeats* seats_;
  EventLedger* ledger_;
  std::unique_ptr<Simulation> world_;
  FrameQueue queue_;
  DesyncWatch watch_;
  Tick base_tick_;
  Tick asked_at_;  // the server's tick when it sent the base
};

}  // namespace netcore::detail
