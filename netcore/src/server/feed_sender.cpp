#include "server/feed_sender.hpp"

#include <utility>

namespace netcore::detail {

FeedSender::FeedSender(Connection& connection, RoomSimulation& simulation, std::vector<PlayerId> players,
                       Scratch& scratch, ServerStats& stats)
    : connection_{&connection},
      simulation_{&simulation},
      players_{std::move(players)},
      scratch_{&scratch},
      stats_{&stats} {}

void FeedSender::start_frames(const msg::StartFeed& request) {
  frame_feed_.emplace(request, simulation_->log(), *simulation_);
  connection_->ask_to_pump();
}

void FeedSender::start_snapshots(Epoch epoch, ReplicationState& replication) {
  state_feed_.emplace(epoch, replication);
  connection_->ask_to_pump();
}

void FeedSender::stop(Feed feed) {
  if (feed == Feed::frame) {
    frame_feed_.reset();
  } else {
    state_feed_.reset();
  }
}

void FeedSender::allow(Mode modes) {
  for (const Feed feed : {Feed::frame, Feed::state}) {
    if (!includes(modes, feed)) stop(feed);
  }
  mode_changes_.emplace_back(msg::Modes{modes});
  connection_->ask_to_pump();
}

void FeedSender::ask_to_switch(Mode mode) {
  // However often the room's creator asks, a slow link queues one.
  if (!mode_changes_.empty() && std::holds_alternative<msg::SwitchMode>(mode_changes_.back())) mode_changes_.pop_back();
  mode_changes_.emplace_back(msg::SwitchMode{mode});
  connection_->ask_to_pump();
}

void FeedSender::acknowledge(const ClientPacket& packet) {
  const auto take = [this](auto& feed, const std::optional<Acknowledgement>& acknowledgement) {
    if (!feed || !acknowledgement || !same_epoch(acknowledgement->epoch, feed->epoch())) return;
    if (!feed->acknowledge(acknowledgement->tick)) ++stats_->malformed;
  };
  take(frame_feed_, packet.frames);
  take(state_feed_, packet.snapshot);
}

void FeedSender::send_tick(const ServerHeader& header) {
  const BitWriter* frames = write_frames();
  const BitWriter* snapshot = write_snapshot();
  if (frames && snapshot && frames->size() + snapshot->size() > feed_bits) {
    send(header, frames, nullptr);
    send({.visit = header.visit, .tick = header.tick, .on_time = false}, nullptr, snapshot);
  } else {
    send(header, frames, snapshot);
  }
}

Viewer FeedSender::viewer() {
  if (!players_.empty()) return {players_};
  const Roster& roster = simulation_->core().roster;
  if (!roster.find(followed_) && !roster.players().empty()) followed_ = roster.players().front().id;
  return {{&followed_, 1}, true};
}

const BitWriter* FeedSender::write_frames() {
  if (!frame_feed_) return nullptr;
  BitWriter& bits = scratch_->frames;
  bits.clear();
  if (!frame_feed_->write_live(bits)) {
    connection_->ask_to_pump();
    return nullptr;
  }
  stats_->frame_bytes += bytes_for(bits.size());
  return &bits;
}

const BitWriter* FeedSender::write_snapshot() {
  if (!state_feed_) return nullptr;
  BitWriter& bits = scratch_->snapshot;
  bits.clear();
  if (!state_feed_->write_live(viewer(), scratch_->workbench, bits)) {
    connection_->ask_to_pump();
    return nullptr;
  }
  stats_->state_bytes += bytes_for(bits.size());
  return &bits;
}

void FeedSender::send(const ServerHeader& header, const BitWriter* frames, const BitWriter* snapshot) {
  BitWriter& out = scratch_->packet;
  out.clear();
  write_server_header(out, header);
  const auto add = [&out](const auto& feed, const BitWriter* bits) {
    out.write_flag(bits != nullptr);
    if (!bits) return;
    out.write(feed->epoch(), epoch_bits);
    out.append(bits->reader());
  };
  add(frame_feed_, frames);
  add(state_feed_, snapshot);
  connection_->send_live(out.bytes());
}

std::optional<BulkMessage> FeedSender::next_bulk() {
  if (!mode_changes_.empty()) {
    std::optional<BulkMessage> change{std::move(mode_changes_.front())};
    mode_changes_.erase(mode_changes_.begin());
    return change;
  }

  // The state feed goes first: its base is small, and must not wait behind an hour of frames.
  std::optional<BulkMessage> message;
  if (state_feed_) message = state_feed_->next_bulk(viewer(), scratch_->workbench);
  if (!message && frame_feed_) message = frame_feed_->next_bulk();
  if (!message) return std::nullopt;

  if (const auto* snapshot = std::get_if<msg::Snapshot>(&*message)) stats_->state_bytes += snapshot->bits.size();
  if (const auto* frames = std::get_if<msg::Frames>(&*message)) stats_->frame_bytes += frames->bits.size();
  if (const auto* base = std::get_if<msg::FrameBase>(&*message)) stats_->frame_bytes += base->keyframe.size();
  return message;
}

}  // namespace netcore::detail
