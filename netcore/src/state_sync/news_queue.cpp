#include "state_sync/news_queue.hpp"

#include <algorithm>

#include "wire/live.hpp"
#include "wire/packing.hpp"

namespace netcore::detail {
namespace {

constexpr std::size_t roster_bits = feed_bits / 4;
constexpr std::size_t event_bits = feed_bits / 4;

}  // namespace

NewsQueue::NewsQueue(const ReplicationState& replication) : replication_{&replication} {
  const Tick now = replication.world().tick();
  acknowledged_ = {now, replication.roster_changes().end(), now, now};
}

void NewsQueue::note_events(const Outlook& outlook) {
  std::uint64_t number = replication_->events().end() - replication_->new_events().size();
  for (const EmittedEvent& event : replication_->new_events()) {
    if (outlook.sees(event.presence)) events_.push_back(number);
    ++number;
  }
}

bool NewsQueue::write(BitWriter& out) {
  const Tick now = replication_->world().tick();
  Mark& mark = in_flight_.emplace_back(Mark{now, acknowledged_.roster_end, now, now});
  if (events_.empty() && mark.roster_end == replication_->roster_changes().end()) return false;
  write_roster_changes(out, mark);
  write_events(out, mark);
  return true;
}

void NewsQueue::write_roster_changes(BitWriter& out, Mark& mark) const {
  const auto& changes = replication_->roster_changes();
  std::uint64_t& next = mark.roster_end;
  for (const std::size_t limit = out.size() + roster_bits; next < changes.end() && out.size() < limit; ++next) {
    out.write_flag(true);
    out.append(changes[next].item.reader());
  }
  out.write_flag(false);
  if (next < changes.end()) mark.through = changes[next].tick - 1;
}

// A tick's events travel together, so that the client can tell a predicted one that is missing from one that is late.
void NewsQueue::write_events(BitWriter& out, Mark& mark) const {
  const std::size_t limit = out.size() + event_bits;
  Tick last_written{-1};
  for (const std::uint64_t number : events_) {
    const auto& [tick, payload] = replication_->events()[number];
    if (out.size() >= limit && tick != last_written) {
      mark.events_through = tick - 1;
      break;
    }
    out.write_flag(true);
    out.write_small(static_cast<std::uint64_t>(mark.tick - tick), 1);
    write_blob(out, payload);
    last_written = tick;
  }
  out.write_flag(false);
  out.write_small(static_cast<std::uint64_t>(mark.tick - mark.events_through));
  mark.through = std::min(mark.through, mark.events_through);
}

void NewsQueue::acknowledge(const SnapshotAck& ack) {
  const auto unanswered = std::ranges::upper_bound(in_flight_, ack.through, {}, &Mark::tick);
  for (const Mark& mark : std::span{in_flight_.begin(), unanswered}) {
    if ((ack.arrived(mark.tick) & 1U) != 0) acknowledged_ = mark;
  }
  in_flight_.erase(in_flight_.begin(), unanswered);
  std::erase_if(events_, [this](std::uint64_t event) {
    return replication_->events()[event].tick <= acknowledged_.events_through;
  });
}

void NewsQueue::note_sent_reliably() { acknowledge({.through = in_flight_.back().tick}); }

}  // namespace netcore::detail
