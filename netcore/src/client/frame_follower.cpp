#include "client/frame_follower.hpp"

#include <algorithm>
#include <utility>

#include "client/session.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {
namespace {

using Kind = msg::FrameBase::Kind;

// Of a long run of frames, only the last are ever drawn.
constexpr std::int64_t drawn_frames = 16;
constexpr int frames_between_clock_reads = 16;
// So near to the server, a feed counts as live.
constexpr std::int64_t near_ticks = 2;
// Further behind, the low bits of an acknowledgement would name another tick.
constexpr std::int64_t furthest_acknowledged = 1 << (tick_bits - 2);

}  // namespace

void FrameFollower::describe_need(msg::StartFeed& request) const {
  if (const std::optional<Tick> disputed = watch_.disputed_tick()) {
    request.base = Base::keyframe;
    request.have = disputed;
    request.repair = true;
  } else if (world_) {
    request.have = world_->tick();
  }
}

void FrameFollower::receive(const msg::FrameBase& base) {
  count_bytes(base.keyframe.size());
  if (!expects(base.epoch)) return;
  if (base.kind == Kind::resume && !world_) fail_to_decode("there is no world to resume");
  const bool repaired = watch_.disputed_tick().has_value();
  if (base.kind != Kind::resume) {
    const Rules& rules = *context().rules;
    world_ = base.kind == Kind::keyframe ? load_world(rules, *room_, base.keyframe) : first_world(rules, *room_);
    watch_.restart(*world_);
    context().recorder.restart(context(), *room_, *world_);
  }

  queue_.restart(world_->tick());
  base_tick_ = world_->tick();
  asked_at_ = base.server_tick;
  // A repair is no join: what happened meanwhile is still news.
  if (!repaired) skip_events_through(base.server_tick);
  stats().phase = FeedPhase::catching_up;
  confirm(*world_);
}

void FrameFollower::receive(const msg::Frames& frames) {
  count_bytes(frames.bits.size());
  if (!expects(frames.epoch) || !has_base()) return;
  BitReader in{frames.bits};
  queue_.read(in, frames.first, frames.count);
}

void FrameFollower::receive_live(Epoch epoch, Tick tick, BitReader& in, PacketNote* note) {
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

void FrameFollower::receive(const msg::HashesDiffer& verdict) {
  if (is_live() && verdict.tick > asked_at_) watch_.dispute(*world_, verdict.tick);
}

void FrameFollower::advance(Session& session) {
  // Frames that still wait are of no use: the next base brings its own.
  if (!has_base()) return queue_.restart({});
  const ClientOptions& options = context().options;
  std::optional<Time> deadline;
  for (int steps = 1; is_behind() && steps <= options.catch_up_frames; ++steps) {
    step(session);
    if (!options.catch_up_time || steps % frames_between_clock_reads != 0) continue;
    if (!deadline) deadline = netcore::now() + *options.catch_up_time;
    if (netcore::now() > *deadline) break;
  }
  if (stats().confirmed != world_->tick()) confirm(*world_);
  if (needs_repair()) return queue_.restart(world_->tick());
  if (!is_live()) note_progress();
}

void FrameFollower::step(Session& session) {
  const FrameData& frame = queue_.pop();
  if (!watch_.check(*world_, frame)) return;
  try {
    world_->step(frame, Certainty::confirmed);
  } catch (const DecodeError&) {
    ++context().stats.malformed;
    watch_.dispute(*world_, world_->tick());
    return;
  }
  ++stats().ticks_confirmed;
  context().recorder.append(context(), frame, *world_);

  const Tick tick = world_->tick();
  if (tick > events_through()) note_events(*world_, *seats_, Certainty::confirmed, *ledger_);
  pass_events_through(tick);
  if (queue_.waiting() >= drawn_frames) return;
  confirm(*world_);
  if (room_->relay && is_live() && room_->hashes(tick)) session.send(msg::Hash{tick, hash_world(*world_)});
}

void FrameFollower::note_progress() {
  const Tick goal = std::max(asked_at_, context().stats.server_tick - near_ticks);
  if (world_->tick() >= goal) return go_live();
  stats().progress = static_cast<float>(world_->tick() - base_tick_) / static_cast<float>(goal - base_tick_);
}

std::optional<Acknowledgement> FrameFollower::acknowledgement() const {
  if (!has_base() || context().stats.server_tick - queue_.received() > furthest_acknowledged) return std::nullopt;
  return Acknowledgement{epoch(), queue_.received()};
}

void FrameFollower::corrupt_world() {
  if (!is_live()) return;
  corrupt(*world_, seats_->players().empty() ? PlayerId{} : seats_->players().front());
  confirm(*world_);
}

}  // namespace netcore::detail
