#include "state_sync/state_receiver.hpp"

#include <algorithm>

#include "wire/packing.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {
namespace {

// More than a server keeps in flight.
constexpr std::size_t most_snapshots = 1024;
constexpr int failures_for_new_base = 32;
// For this long after datagrams have overtaken one another, a missing one is waited for until the next snapshot.
constexpr std::int64_t reordering_seconds = 10;

}  // namespace

StateReceiver::StateReceiver(std::unique_ptr<Simulation> blank, BandwidthProfiler& profiler,
                             std::function<void()> on_snapshot)
    : blank_{std::move(blank)},
      profiler_{&profiler},
      on_snapshot_{std::move(on_snapshot)},
      baseline_{*blank_, profiler} {}

bool StateReceiver::needs_new_base() const { return failures_ >= failures_for_new_base; }

SnapshotAck StateReceiver::acknowledgement() const {
  SnapshotAck ack{.through = baseline_.tick()};
  for (const Snapshot& snapshot : closed_) {
    if (ack.gaps.size() + 2 > SnapshotAck::max_gaps) break;
    if (snapshot.tick - ack.through > 1) ack.gaps.push_back({ack.through + 1, snapshot.tick - 1});
    if (snapshot.arrived != all_datagrams) ack.gaps.push_back({snapshot.tick, snapshot.tick, snapshot.arrived});
    ack.through = snapshot.tick;
  }
  return ack;
}

bool StateReceiver::has(Tick tick) const {
  return world_ && (tick == baseline_.tick() || std::ranges::binary_search(closed_, tick, {}, &Snapshot::tick));
}

bool StateReceiver::read_live(BitReader& in, Tick tick) {
  const DatagramHeader header = read_datagram_header(in, tick);
  const DatagramSet datagram = DatagramSet{1} << header.index;
  const Tick baseline = tick - header.baseline_age;
  if (!world_ || baseline == tick || tick < open_.tick) return false;
  if (tick == open_.tick) {
    if ((open_.arrived & datagram) != 0) return false;
    if (open_.arrived > datagram) reordered_at_ = tick;
    if (!is_open_ || baseline != baseline_.tick()) return false;
  } else {
    if (!has(baseline)) return false;
    open(tick, baseline);
  }

  read_body(in, header);
  const bool reorders = tick - reordered_at_ < reordering_seconds * blank_->core().tick_rate;
  if (open_.arrived == progress_.expected || (header.last && !reorders)) close();
  return true;
}

void StateReceiver::read_reliable(BitReader& in, Tick tick) {
  const DatagramHeader header = read_datagram_header(in, tick);
  if (header.index > 0 || !header.last) fail_to_decode("a reliable snapshot is not in one piece");
  if (header.baseline_age == 0) return read_base(in, tick);
  const Tick baseline = tick - header.baseline_age;
  if (tick <= open_.tick || !has(baseline)) {
    failures_ = failures_for_new_base;
    return;
  }

  open(tick, baseline);
  const int failures = std::exchange(failures_, failures_for_new_base);  // Nothing makes up for this one.
  read_body(in, header);
  failures_ = failures;
  close();
  baseline_.apply(tick, closed_.back().parts);
  closed_.clear();
}

void StateReceiver::read_base(BitReader& in, Tick tick) {
  ReplicaWorld world{blank_->clone()};
  world.core().tick = tick;
  world.core().seed = in.read(64);
  world.core().roster = read_roster(in);
  ReceivedBaseline baseline{*blank_, *profiler_};
  PartUpdates parts;
  std::vector<PlaceRange> confirmed;
  baseline.read_changes(in, tick, parts, confirmed);
  in.expect_end();
  parts.sort();
  baseline.apply(tick, parts);
  world.advance(tick, parts);

  baseline_ = std::move(baseline);
  world_ = std::move(world);
  closed_.clear();
  open_ = {tick, all_datagrams};
  is_open_ = false;
  failures_ = 0;
  events_.clear();
  events_through_ = std::max(events_through_, tick);
  on_snapshot_();
}

// The server never goes back to an older baseline than one that it has used.
void StateReceiver::open(Tick tick, Tick baseline) {
  if (is_open_ && open_.arrived != 0) close();
  for (; !closed_.empty() && closed_.front().tick <= baseline; closed_.pop_front()) {
    baseline_.apply(closed_.front().tick, closed_.front().parts);
    spare_ = std::move(closed_.front().parts);
  }
  if (closed_.size() >= most_snapshots) {
    failures_ = failures_for_new_base;
    fail_to_decode("a baseline is too many snapshots old");
  }
  open_ = {tick, 0, std::exchange(spare_, {})};
  open_.parts.updates.clear();
  open_.parts.fields.clear();
  progress_.confirmed.clear();
  progress_ = {.confirmed = std::move(progress_.confirmed)};
  is_open_ = true;
}

void StateReceiver::read_body(BitReader& in, const DatagramHeader& header) {
  const std::size_t updates = open_.parts.updates.size();
  const std::size_t fields = open_.parts.fields.size();
  const std::size_t confirmed = progress_.confirmed.size();
  try {
    News news = header.has_news ? read_news(in) : News{.events_through = open_.tick};
    baseline_.read_changes(in, open_.tick, open_.parts, progress_.confirmed);
    in.expect_end();
    if (header.index == 0) progress_.news = std::move(news);
  } catch (...) {
    open_.parts.updates.resize(updates);
    open_.parts.fields.resize(fields);
    progress_.confirmed.resize(confirmed);
    ++failures_;
    throw;
  }
  open_.arrived |= DatagramSet{1} << header.index;
  if (header.last) progress_.expected = low_bits(all_datagrams, header.index + 1);
  progress_.complete &= header.complete;
  progress_.cut |= header.cut;
  progress_.confirmed.push_back(header.range);
}

// Roster changes may be applied twice, and never end before those of an earlier snapshot.
StateReceiver::News StateReceiver::read_news(BitReader& in) const {
  Roster roster = world_->world().core().roster;
  while (in.read_flag()) {
    if (in.read_flag()) {
      Player player = read_value<Player>(in);
      const Player* known = roster.find(player.id);
      if (!known || *known != player) roster.put(std::move(player));
    } else {
      roster.erase(read_value<PlayerId>(in));
    }
  }
  if (roster.players().size() > 2 * std::size_t{max_room_size}) fail_to_decode("a roster is too long");

  News news{.roster = std::move(roster)};
  while (in.read_flag()) {
    Event event{open_.tick - read_age(in, 1), read_blob(in)};
    if (event.tick > events_through_) news.events.push_back(std::move(event));
  }
  news.events_through = open_.tick - read_age(in);
  return news;
}

void StateReceiver::close() {
  is_open_ = false;
  const bool whole = open_.arrived == progress_.expected;
  if (whole) failures_ = 0;
  open_.parts.sort();

  News& news = progress_.news;
  if (news.roster) world_->core().roster = *std::exchange(news.roster, std::nullopt);
  if (progress_.cut) world_->core().cut_at = open_.tick;
  world_->advance(open_.tick, open_.parts);
  if (whole && progress_.complete) {
    world_->confirm_all();
  } else {
    confirm_unchanged();
  }
  events_ = std::move(news.events);
  events_through_ = std::max(events_through_, news.events_through);
  closed_.push_back({open_.tick, whole ? all_datagrams : open_.arrived, std::move(open_.parts)});
  on_snapshot_();
}

void StateReceiver::confirm_unchanged() {
  std::ranges::sort(progress_.confirmed, {}, &PlaceRange::begin);
  unchanged_.clear();
  std::size_t place = 0;
  for (const PlaceRange range : progress_.confirmed) {
    const std::size_t end = std::min<std::size_t>(range.end, baseline_.size());
    for (place = std::max<std::size_t>(place, range.begin); place < end; ++place) {
      unchanged_.push_back(baseline_.id_at(place));
    }
  }
  world_->confirm(unchanged_);
}

}  // namespace netcore::detail
