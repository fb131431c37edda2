#include "server/feed_sender.hpp"

#include <algorithm>
#include <utility>

namespace netcore::detail {

FeedSender::FeedSender(Connection& connection, RoomSimulation& simulation, std::vector<PlayerId> players,
                       Scratch& scratch, ServerStats& stats)
    : connection_{&connection},
      simulation_{&simulation},
      players_{std::move(players)},
      scratch_{&scratch},
      stats_{&stats} {
  connection.budget().enter_room(simulation.info().tick_rate);
}

void FeedSender::prefetch() const {
  connection_->budget().prefetch();
  if (!state_feed_) return;
  platform::prefetch_ends(players_);
  state_feed_->prefetch();
}

void FeedSender::start_frames(const msg::StartFeed& request) {
  frame_feed_.emplace(request, simulation_->log(), *simulation_);
  connection_->ask_to_pump();
}

void FeedSender::start_snapshots(Epoch epoch, ReplicationState& replication) {
  state_feed_.emplace(epoch, replication);
  acknowledged_.reset();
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

void FeedSender::acknowledge(const ClientPacket& packet, Time now) {
  const auto is_for = [](const auto& feed, const auto& acknowledgement) {
    return feed && acknowledgement && same_epoch(acknowledgement->epoch, feed->epoch());
  };
  SendBudget& budget = connection_->budget();
  if (is_for(frame_feed_, packet.frames)) {
    if (frame_feed_->acknowledge(packet.frames->tick)) {
      budget.note_acknowledged(packet.frames->tick, now);
    } else {
      ++stats_->malformed;
    }
  }
  if (is_for(state_feed_, packet.snapshot)) {
    const SnapshotAck& ack = packet.snapshot->snapshots;
    if (ack.through > simulation_->tick()) {
      ++stats_->malformed;
    } else if (!acknowledged_ || ack.through > acknowledged_->through) {
      acknowledged_ = ack;
      budget.note_acknowledged(ack.through, now);
    }
  }
  if (packet.heard) budget.note_heard(*packet.heard, now);
}

// The first packet has the echo and the frames, so that they never queue behind the tick's own snapshot. The client
// sets its view by the last.
void FeedSender::send_tick(ServerHeader header, std::size_t budget, Time now) {
  const BitWriter* frames = budget > 0 ? write_frames(budget * 8) : nullptr;
  const std::size_t frame_bits = frames ? frames->size() : 0;
  std::span<const BitWriter> datagrams = write_snapshot(budget * 8 - std::min(frame_bits, budget * 4));
  const auto take = [&datagrams] { return &std::exchange(datagrams, datagrams.subspan(1)).front(); };
  const std::int64_t stride = std::exchange(ticks_skipped_, 0) + 1;

  const bool apart = !datagrams.empty() && connection_->budget().is_slow_to_send(datagrams.front().bytes().size());
  const bool fits = !datagrams.empty() && frame_bits + datagrams.front().size() <= feed_bits;
  const BitWriter* first = fits && !apart ? take() : nullptr;
  header.stride = datagrams.empty() ? stride : 0;
  connection_->send_live(write_packet(header, frames, first));
  connection_->budget().note_tick_sent(header.tick, now);

  while (!datagrams.empty()) {
    const BitWriter* next = take();
    header = {.visit = header.visit, .tick = header.tick, .stride = datagrams.empty() ? stride : 0};
    const ByteView packet = write_packet(header, nullptr, next);
    apart ? connection_->send_live_apart(packet) : connection_->send_live(packet);
  }
}

void FeedSender::skip_tick() {
  ticks_skipped_ = std::min<std::int64_t>(ticks_skipped_ + 1, max_tick_rate - 1);
  write_snapshot(0);
}

Viewer FeedSender::viewer() {
  if (!players_.empty()) return {players_};
  const Roster& roster = simulation_->core().roster;
  if (!roster.find(followed_) && !roster.players().empty()) followed_ = roster.players().front().id;
  return {{&followed_, 1}, true};
}

const BitWriter* FeedSender::write_frames(std::size_t budget) {
  if (!frame_feed_) return nullptr;
  BitWriter& bits = scratch_->frames;
  bits.clear();
  if (!frame_feed_->write_live(bits, budget)) {
    connection_->ask_to_pump();
    return nullptr;
  }
  stats_->frame_bytes += bytes_for(bits.size());
  return &bits;
}

std::span<const BitWriter> FeedSender::write_snapshot(std::size_t bits) {
  if (!state_feed_) return {};
  if (acknowledged_) state_feed_->acknowledge(*acknowledged_);
  acknowledged_.reset();
  const std::span<const BitWriter> datagrams = state_feed_->write_live(viewer(), bits);
  for (const BitWriter& datagram : datagrams) stats_->state_bytes += bytes_for(datagram.size());
  if (state_feed_->has_bulk()) connection_->ask_to_pump();
  return datagrams;
}

ByteView FeedSender::write_packet(const ServerHeader& header, const BitWriter* frames, const BitWriter* snapshot) {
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
  return out.bytes();
}

std::optional<BulkMessage> FeedSender::next_bulk() {
  if (!mode_changes_.empty()) {
    std::optional<BulkMessage> change{std::move(mode_changes_.front())};
    mode_changes_.erase(mode_changes_.begin());
    return change;
  }

  // The state feed goes first: its base is small, and must not wait behind an hour of frames.
  std::optional<BulkMessage> message;
  if (state_feed_) message = state_feed_->next_bulk(viewer());
  if (!message && frame_feed_) message = frame_feed_->next_bulk();
  if (!message) return std::nullopt;

  if (const auto* snapshot = std::get_if<msg::Snapshot>(&*message)) stats_->state_bytes += snapshot->bits.size();
  if (const auto* frames = std::get_if<msg::Frames>(&*message)) stats_->frame_bytes += frames->bits.size();
  if (const auto* base = std::get_if<msg::FrameBase>(&*message)) stats_->frame_bytes += base->keyframe.size();
  return message;
}

}  // namespace netcore::detail
