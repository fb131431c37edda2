#include "frame_sync/frame_log.hpp"

#include <algorithm>

#include "frame_sync/frame_codec.hpp"

namespace netcore::detail {
namespace {

constexpr std::size_t page_memory = 4096;

}  // namespace

std::size_t FrameLog::Page::offset_after(Tick tick) const {
  return tick == before ? 0 : ends[static_cast<std::size_t>(tick - before - 1)];
}

void FrameLog::append(const FrameData& frame) {
  if (pages_.empty() || pages_.back().memory() >= page_memory) {
    if (!pages_.empty()) {
      pages_.back().bits.shrink_to_fit();
      pages_.back().ends.shrink_to_fit();
    }
    pages_.push_back({.before = newest_, .bits_before = total_bits_});
  }

  Page& page = pages_.back();
  memory_ -= page.memory();
  write_frame(page.bits, frame);
  page.ends.push_back(static_cast<std::uint32_t>(page.bits.size()));
  memory_ += page.memory();
  total_bits_ = page.bits_before + page.bits.size();
  newest_ = newest_ + 1;

  for (; may_drop_oldest_page(); pages_.pop_front()) memory_ -= pages_.front().memory();
}

// Two pages always stay, or a new page would cut off clients that are only a round trip behind.
bool FrameLog::may_drop_oldest_page() const {
  if (memory_ <= memory_limit_ || pages_.size() <= 2) return false;
  return pages_[1].before <= kept_.after || memory_ > kept_.most_memory;
}

bool FrameLog::reaches(Tick tick) const {
  return tick <= newest_ && tick >= (pages_.empty() ? start_ : pages_.front().before);
}

std::deque<FrameLog::Page>::const_iterator FrameLog::page_after(Tick tick) const {
  if (pages_.back().before <= tick) return pages_.end() - 1;
  return std::ranges::upper_bound(pages_, tick, {}, &Page::before) - 1;
}

std::uint64_t FrameLog::bits_after(Tick tick) const {
  if (tick == newest_) return 0;
  const Page& page = *page_after(tick);
  return total_bits_ - page.bits_before - page.offset_after(tick);
}

std::uint64_t FrameLog::memory_after(Tick tick) const {
  return bits_after(tick) / 8 + static_cast<std::uint64_t>(newest_ - tick) * sizeof(std::uint32_t);
}

Tick FrameLog::write_after(Tick tick, BitWriter& out, std::size_t enough_bits) const {
  for (std::size_t written = 0; tick < newest_ && written < enough_bits;) {
    const Page& page = *page_after(tick);
    const std::size_t begin = page.offset_after(tick);
    out.append(page.bits.reader(begin, page.bits.size()));
    written += page.bits.size() - begin;
    tick = page.before + std::ssize(page.ends);
  }
  return tick;
}

}  // namespace netcore::detail
