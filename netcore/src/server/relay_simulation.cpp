#include "server/relay_simulation.hpp"

#include <algorithm>
#include <utility>

namespace netcore::detail {
namespace {

// However small the log's limit, the players get this many bytes of frames in which to upload a keyframe.
constexpr std::size_t least_log_reserve = 1 << 20;
constexpr std::size_t piece_header_size = 32;

}  // namespace

RelaySimulation::RelaySimulation(RoomInfo info, const Limits& limits, std::optional<Keyframe> keyframe)
    : RoomSimulation{std::move(info), {Tick{}, limits.log_memory}},
      log_memory_{limits.log_memory},
      bounds_{.keyframe_size = std::clamp(limits.log_memory, least_log_reserve, max_world_size),
              .piece_size = static_cast<std::size_t>(limits.message_size) - piece_header_size},
      ballot_{info_.tick_rate},
      latest_{std::move(keyframe).value_or(Keyframe{})} {
  keep_frames_since_keyframe();
}

RelaySimulation::RelaySimulation(RoomCopy& copy, const Limits& limits)
    : RelaySimulation{copy.info, limits, std::move(copy.relay_keyframe)} {
  log_ = std::move(*copy.log);
  first_ = std::move(copy.first);
  core_.last_player = copy.state->last_player;
  for (const SeatState& seat : copy.state->seats) {
    core_.roster.put(seat.player);
    seats_[seat.player.id] = {seat.ledger, seat.held};
  }
  ballot_.advance_to(tick());
  keep_frames_since_keyframe();
}

// Nobody has a world to upload until they have caught up, so all that follows the keyframe stays, however much.
void RelaySimulation::restore(const FrameData& frame) {
  follow(frame);
  keep_frames_since_keyframe();
}

void RelaySimulation::step(FrameData& frame) {
  follow(frame);
  ballot_.advance_to(tick());
  collect_keyframe();
}

void RelaySimulation::follow(const FrameData& frame) {
  log_.append(frame);
  update_roster(core_, frame);
  for (const FrameData::Join& join : frame.joins) seats_[join.player].ledger.salt = join.salt;
  for (const FrameData::Input& input : frame.inputs) seats_[input.player].held = input.value;
  for (const FrameData::Command& command : frame.commands) ++seats_[command.player].ledger.last_command;
  for (const PlayerId player : frame.leaves) {
    core_.roster.erase(player);
    seats_.erase(player);
  }
}

void RelaySimulation::keep_frames_since_keyframe() {
  const auto needed = static_cast<std::size_t>(has_base() ? log_.memory_after(latest_.tick) : 0);
  log_.keep_after(latest_.tick, std::max(needed, log_memory_) + std::max(log_memory_, least_log_reserve));
}

void RelaySimulation::collect_keyframe() {
  if (collector_) {
    if (auto fetch = collector_->advance_to(tick())) outgoing_.push_back(std::move(*fetch));
    if (!collector_->is_over()) return;
    if (auto keyframe = collector_->take_keyframe()) {
      latest_ = std::move(*keyframe);
      keep_frames_since_keyframe();
    }
    collector_.reset();
  }
  const std::uint64_t since = has_base() ? log_.memory_after(latest_.tick) : UINT64_MAX;
  if (since < log_memory_ / 2) return;
  // Players who are away count against a majority, until the log is full.
  const auto seats =
      since < log_memory_ ? std::optional{static_cast<int>(core_.roster.players().size())} : std::nullopt;
  outgoing_.push_back(collector_.emplace(tick(), info_.tick_rate, bounds_, seats).request());
}

void RelaySimulation::receive(const Witness& from, const msg::WorldReport& report) {
  if (const auto* hash = std::get_if<msg::Hash>(&report)) {
    if (hash->tick <= tick() && info_.hashes(hash->tick)) ballot_.add(from, *hash);
  } else if (const auto* offer = std::get_if<msg::KeyframeOffer>(&report); offer && collector_) {
    collector_->receive(from, *offer);
  } else if (const auto* piece = std::get_if<msg::KeyframePiece>(&report); piece && collector_) {
    collector_->receive(from, *piece);
  }
}

std::vector<RoomSimulation::Outgoing> RelaySimulation::take_outgoing() {
  for (const auto& [link, tick] : ballot_.take_dissents()) outgoing_.push_back({link, msg::HashesDiffer{tick}});
  return std::exchange(outgoing_, {});
}

const Keyframe* RelaySimulation::keyframe_to_store() const { return latest_.bytes.empty() ? nullptr : &latest_; }

}  // namespace netcore::detail
