#include "server/room_stream.hpp"

#include "frame_sync/frame_codec.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {
namespace {

constexpr std::size_t history_message_bits = std::size_t{64} * 1024 * 8;
// For what changes outside the frames, such as a password.
constexpr std::int64_t seconds_between_states = 5;

}  // namespace

void RoomStream::after_tick(Room& room, const FrameData& frame) {
  if (sealed_) return;
  if (!std::exchange(begun_, true)) return begin(room);

  bits_.clear();
  write_frame(bits_, frame);
  bits_.write_flag(outcomes_.has_value());
  if (outcomes_) outcomes_->write(bits_, *room.simulation().world());
  channel_->send(options_.id, fleet::Step{bits_.to_bytes(), room.outbox().changes()});

  if (seals_soon_) return seal(room);
  const bool is_due = room.simulation().tick().value % (room.info().tick_rate * seconds_between_states) == 0;
  if (is_due || !frame.joins.empty()) send_state(room);
}

void RoomStream::begin(Room& room) {
  RoomSimulation& simulation = room.simulation();
  const FrameLog& log = simulation.log();
  const bool has_frame_feed = includes(room.modes(), Feed::frame);
  const bool sends_all = options_.with_history && has_frame_feed && log.is_whole();
  const Keyframe& first = sends_all ? simulation.first() : simulation.latest();

  channel_->send(options_.id, fleet::History{first});
  for (Tick sent = first.tick; sent < log.newest() && log.reaches(sent);) {
    bits_.clear();
    const Tick before = std::exchange(sent, log.write_after(sent, bits_, history_message_bits));
    channel_->send(options_.id, fleet::Frames{static_cast<std::uint32_t>(sent - before), bits_.to_bytes()});
  }
  channel_->send(options_.id, fleet::World{simulation.latest()});
  send_state(room);
  // Only the frame feed asks for rules that give the same world on another machine.
  if (!has_frame_feed) outcomes_.emplace(*simulation.world());
}

void RoomStream::send_state(const Room& room) {
  RoomState state = room.state();
  if (options_.join_code) state.join_code = options_.join_code();
  channel_->send(options_.id, std::move(state));
}

void RoomStream::seal(Room& room) {
  sealed_ = true;
  room.pause();
  send_state(room);
  const Simulation* world = room.simulation().world();
  channel_->send(options_.id, fleet::Seal{room.simulation().tick(), world ? hash_world(*world) : 0});
}

}  // namespace netcore::detail
