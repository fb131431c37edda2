#include "frame_sync/frame_queue.hpp"

#include "frame_sync/frame_codec.hpp"

namespace netcore::detail {
namespace {

constexpr std::size_t most_waiting_bits = std::size_t{256} << 23U;

std::int64_t read_live_count(BitReader& in) { return static_cast<std::int64_t>(in.read_small(2)); }

}  // namespace

void FrameQueue::restart(Tick tick) {
  received_ = tick;
  waiting_ = 0;
  waiting_bits_ = 0;
  runs_.clear();
}

FrameQueue::Arrival FrameQueue::read_live(BitReader& in, Tick newest) {
  const std::int64_t count = read_live_count(in);
  return read(in, newest - count + 1, count);
}

FrameQueue::Arrival FrameQueue::read(BitReader& in, Tick first, std::int64_t count) {
  const std::int64_t repeated = std::clamp<std::int64_t>(received_ + 1 - first, 0, count);
  for (std::int64_t frame = 0; frame < repeated; ++frame) read_frame(in, checked_);
  const BitReader fresh = in;
  for (std::int64_t frame = repeated; frame < count; ++frame) read_frame(in, checked_);

  if (repeated < count && first + repeated == received_ + 1) {
    const std::size_t bits = in.position() - fresh.position();
    if (waiting_bits_ + bits > most_waiting_bits) fail_to_decode("too many frames are waiting");
    runs_.emplace_back().bits.append(fresh.first(bits));
    waiting_bits_ += bits;
    waiting_ += count - repeated;
    received_ = first + (count - 1);
  }
  return {count, repeated};
}

const FrameData& FrameQueue::pop() {
  Run& run = runs_.front();
  BitReader in = run.bits.reader(run.popped, run.bits.size());
  read_frame(in, frame_);
  waiting_bits_ -= in.position() - run.popped;
  --waiting_;
  run.popped = in.position();
  if (in.left() == 0) runs_.pop_front();
  return frame_;
}

void skip_live_frames(BitReader& in) {
  FrameData frame;
  for (std::int64_t count = read_live_count(in); count > 0; --count) read_frame(in, frame);
}

}  // namespace netcore::detail
