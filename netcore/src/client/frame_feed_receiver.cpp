#include "client/frame_feed_receiver.hpp"

#include <algorithm>
#include <utility>

#include "client/event_filter.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {
namespace {

using Kind = msg::FrameBase::Kind;

constexpr int frames_between_clock_reads = 16;
// A feed counts as live once it is this near to the server.
constexpr std::int64_t near_ticks = 2;
// Further behind, the low bits of an acknowledgement would name another tick.
constexpr std::int64_t furthest_acknowledged = 1 << (tick_bits - 2);

}  // namespace

FrameFeedReceiver::FrameFeedReceiver(const Rules& rules, const RoomInfo& room, const ClientOptions& options,
                                     const LocalSeats& seats, EventLedger& events, ReplayRecorder& recorder,
                                     Notices& notices, ClientStats& stats)
    : FeedReceiver{Feed::frame, seats, stats.frame},
      rules_{&rules},
      room_{&room},
      catch_up_frames_{options.catch_up_frames},
      catch_up_time_{options.catch_up_time},
      seats_{&seats},
      events_{&events},
      recorder_{&recorder},
      client_stats_{&stats},
      desyncs_{room, options.desync_dir, notices, stats} {}

void FrameFeedReceiver::describe_need(msg::StartFeed& request) const {
  if (const std::optional<Tick> disputed = desyncs_.disputed_tick()) {
    request.base = Base::keyframe;
    request.have = disputed;
    request.repair = true;
  } else if (world_) {
    request.have = world_->tick();
  }
}

void FrameFeedReceiver::receive(const msg::FrameBase& base) {
  count_bytes(base.keyframe.size());
  if (!expects(base.epoch)) return;
  if (base.kind == Kind::resume && !world_) fail_to_decode("there is no world to resume");
  const bool repaired = desyncs_.disputed_tick().has_value();
  if (base.kind != Kind::resume) {
    world_ = base.kind == Kind::keyframe ? load_world(*rules_, *room_, base.keyframe) : first_world(*rules_, *room_);
    desyncs_.restart(*world_);
    recorder_->restart(*room_, *world_);
  }

  queue_.restart(world_->tick());
  base_tick_ = world_->tick();
  asked_at_ = base.server_tick;
  // The events of the ticks that a repair steps through again have not all fired yet.
  if (!repaired) skip_events_through(base.server_tick);
  set_phase(FeedPhase::catching_up);
  confirm(*world_);
}

void FrameFeedReceiver::receive(const msg::Frames& frames) {
  count_bytes(frames.bits.size());
  if (!expects(frames.epoch) || !has_base()) return;
  BitReader in{frames.bits};
  queue_.read(in, frames.first, frames.count);
}

void FrameFeedReceiver::receive_live(Epoch epoch, Tick tick, BitReader& in, PacketNote* note) {
  const std::size_t begin = in.position();
  if (takes_live(epoch)) {
    const FrameQueue::Arrival arrival = queue_.read_live(in, tick);
    if (note) {
      note->frames = static_cast<int>(arrival.frames);
      note->repeated_frames = static_cast<int>(arrival.repeated);
      note->frame_cursor = tick - arrival.frames;
    }
  } else {
    skip_live_frames(in);
  }
  count_bytes(bytes_for(in.position() - begin));
}

void FrameFeedReceiver::receive(const ServerMessage& message, Time now) {
  if (const auto* verdict = std::get_if<msg::HashesDiffer>(&message)) {
    if (is_live() && verdict->tick > asked_at_) desyncs_.dispute(*world_, verdict->tick, now);
  } else if (const auto* request = std::get_if<msg::KeyframeRequest>(&message)) {
    if (room_->relay && !seats_->players().empty()) uploader_.receive(*request);
  } else if (const auto* fetch = std::get_if<msg::KeyframeFetch>(&message)) {
    if (auto piece = uploader_.answer(*fetch)) reports_.emplace_back(std::move(*piece));
  }
}

void FrameFeedReceiver::advance(Tick server_tick, Time now) {
  // Frames that still wait are of no use: the next base brings its own.
  if (!has_base()) return queue_.restart({});
  std::optional<Time> deadline;
  for (int steps = 1; is_behind() && steps <= catch_up_frames_; ++steps) {
    step(now);
    if (!catch_up_time_ || steps % frames_between_clock_reads != 0) continue;
    if (!deadline) deadline = netcore::now() + *catch_up_time_;
    if (netcore::now() > *deadline) break;
  }
  if (confirmed_tick() != world_->tick()) confirm(*world_);
  if (needs_repair()) return queue_.restart(world_->tick());
  if (!is_live()) note_progress(server_tick, now);
}

void FrameFeedReceiver::step(Time now) {
  const FrameData& frame = queue_.pop();
  if (!desyncs_.check(*world_, frame, now)) return;
  try {
    world_->step(frame, Certainty::confirmed);
  } catch (const DecodeError&) {
    ++client_stats_->malformed;
    desyncs_.dispute(*world_, world_->tick(), now);
    return;
  }
  ++stats().ticks_confirmed;
  recorder_->append(frame, *world_);
  if (const auto offer = uploader_.offer(*world_)) reports_.emplace_back(*offer);

  const Tick tick = world_->tick();
  if (tick > events_through()) note_confirmed_events(*world_, *seats_, *events_);
  pass_events_through(tick);
  // Of a long run of frames, only the last quarter of a second is ever drawn.
  if (queue_.waiting() > std::max(room_->tick_rate, 60) / 4) return;
  confirm(*world_);
  if (room_->relay && is_live() && room_->hashes(tick)) reports_.emplace_back(msg::Hash{tick, hash_world(*world_)});
}

void FrameFeedReceiver::note_progress(Tick server_tick, Time now) {
  const Tick goal = std::max(asked_at_, server_tick - near_ticks);
  if (world_->tick() >= goal) return go_live(now);
  stats().progress = static_cast<float>(world_->tick() - base_tick_) / static_cast<float>(goal - base_tick_);
}

std::optional<Acknowledgement> FrameFeedReceiver::acknowledgement(Tick server_tick) const {
  if (!has_base() || server_tick - queue_.received() > furthest_acknowledged) return std::nullopt;
  return Acknowledgement{epoch(), queue_.received()};
}

void FrameFeedReceiver::corrupt_world() {
  if (!is_live()) return;
  corrupt(*world_, seats_->players().empty() ? PlayerId{} : seats_->players().front());
  confirm(*world_);
}

}  // namespace netcore::detail
