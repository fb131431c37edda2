#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "frame_sync/frame_feed.hpp"
#include "server/arrivals.hpp"
#include "server/connection.hpp"
#include "server/seat.hpp"
#include "state_sync/state_feed.hpp"

namespace netcore::detail {

class Room;

// One connection's stay in one room: its seats, if it has any, and its feeds.
class Member {
 public:
  Member(Context& context, Room& room, Connection& connection, Visit visit, std::vector<Seat*> seats);

  [[nodiscard]] Room& room() const { return *room_; }
  [[nodiscard]] Connection& connection() const { return *connection_; }
  [[nodiscard]] Visit visit() const { return visit_; }
  [[nodiscard]] std::span<Seat* const> seats() const { return seats_; }
  [[nodiscard]] const std::optional<StateFeed>& state_feed() const { return state_feed_; }
  [[nodiscard]] bool is_stranded() const { return frame_feed_ && frame_feed_->is_stranded(); }

  // A feed that the room forbids is not started.
  void start_feed(msg::StartFeed request);
  void stop_feed(Feed feed);
  // Stops any other feed, and tells the client.
  void allow(Mode modes);
  void ask_to_switch(Mode mode);
  void follow(PlayerId player) { followed_ = player; }

  // These throw DecodeError.
  void receive_packet(ByteView bytes);
  void receive_command(msg::Command command);

  // Call after each tick.
  void send_tick();
  // Call in place of that while the room stands still.
  void send_again();
  std::optional<BulkMessage> next_bulk();

 private:
  struct Arrival {
    std::uint32_t sequence = 0;
    Time at;
  };

  void take_acknowledgements(const ClientPacket& packet);
  void take_inputs(const ClientPacket& packet);
  [[nodiscard]] ServerHeader header_of_tick();
  [[nodiscard]] LinkReport report() const;
  [[nodiscard]] Viewer viewer();
  const BitWriter* write_frames();
  const BitWriter* write_snapshot();
  void send(const ServerHeader& header, const BitWriter* frames, const BitWriter* snapshot);

  Context* context_;
  Room* room_;
  Connection* connection_;
  Visit visit_;
  std::vector<Seat*> seats_;
  std::vector<PlayerId> players_;
  PlayerId followed_;

  std::optional<FrameFeed> frame_feed_;
  std::optional<StateFeed> state_feed_;
  // In order, as a switch may need the modes before it, and a feed that was forbidden for a moment must start again.
  std::vector<BulkMessage> mode_news_;

  std::optional<Arrival> unechoed_;
  Arrivals arrivals_;
  std::uint64_t inputs_refused_ = 0;
};

}  // namespace netcore::detail
