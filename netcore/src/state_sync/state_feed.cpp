#include "state_sync/state_feed.hpp"

#include <algorithm>
#include <numeric>

#include "state_sync/snapshot_format.hpp"
#include "wire/live.hpp"
#include "wire/packing.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {
namespace {

constexpr std::int64_t in_flight_seconds = 3;
// A client that acknowledges nothing for this long starts afresh, so that the replication state can forget.
constexpr std::int64_t baseline_seconds = 30;
constexpr std::size_t roster_bits = feed_bits / 4;
constexpr std::size_t event_bits = feed_bits / 4;
constexpr std::size_t most_departed = 48;

using Item = StateFeed::Item;

Item removal(std::uint32_t in_baseline) { return {.in_baseline = in_baseline, .news = {Change::removed}}; }

// Never less than what `write_items` spends on it.
std::size_t cost_of(const Item& item, EntityId id, std::size_t baseline_size) {
  const std::size_t place = item.in_baseline == Item::absent ? 22 + width_of(id.spawner.value) + width_of(id.serial)
                                                             : 6 + 2 * width_of(baseline_size);
  return 1 + place + (item.news.bits ? item.news.bits->size() : 0);
}

}  // namespace

bool StateFeed::acknowledge(Tick tick) {
  if (tick > replication_->world().tick()) return false;
  const auto begin = snapshots_.begin();
  const auto end = begin + static_cast<std::ptrdiff_t>(in_flight_);
  const auto acknowledged = std::ranges::find(begin, end, tick, &Snapshot::tick);
  if (acknowledged == end || !baseline_) return true;

  std::swap(*baseline_, *acknowledged);
  in_flight_ = static_cast<std::size_t>(std::rotate(begin, acknowledged + 1, end) - begin);
  std::erase_if(departed_, [tick](const Held& part) { return part.exact_at <= tick; });
  std::erase_if(events_,
                [&](std::uint64_t event) { return replication_->events()[event].tick <= baseline_->events_through; });
  return true;
}

Tick StateFeed::needs_news_after() const { return baseline_ ? baseline_->news_through : replication_->world().tick(); }

std::optional<BulkMessage> StateFeed::next_bulk(Viewer viewer, Workbench& bench) {
  if (baseline_) return std::exchange(oversized_, std::nullopt);

  const WorldCore& core = replication_->world().core();
  look(viewer, bench);
  in_flight_ = 0;
  oversized_.reset();
  departed_.clear();
  events_.clear();
  baseline_ = Snapshot{};
  merge(bench.items);

  BitWriter out;
  out.write_small(0, usual_age_bits);
  out.write(core.seed, 64);
  write_roster(out, core.roster);
  write_items(bench, false, out);

  Snapshot base{core.tick, {}, replication_->roster_changes().end(), core.tick, core.tick};
  remember(bench.items, base);
  baseline_ = std::move(base);
  return msg::Snapshot{epoch_, core.tick, out.to_bytes()};
}

bool StateFeed::write_live(Viewer viewer, Workbench& bench, BitWriter& out) {
  const WorldCore& core = replication_->world().core();
  if (baseline_ && core.tick - baseline_->news_through > baseline_seconds * core.tick_rate) baseline_.reset();
  if (!baseline_ || baseline_->tick == core.tick) return false;

  const Outlook& outlook = look(viewer, bench);
  note_events(outlook);
  if (oversized_) return false;

  Snapshot& snapshot = add_snapshot();
  out.write_small(static_cast<std::uint64_t>(core.tick - baseline_->tick), usual_age_bits);
  write_roster_changes(out, snapshot);
  write_events(out, snapshot);

  merge(bench.items);
  bench.body.clear();
  write_items(bench, false, bench.body);
  const bool partial = out.size() + 1 + bench.body.size() > feed_bits;
  out.write_flag(partial);
  if (partial) {
    write_departed(out);
    take_turns(outlook, bench, feed_bits - std::min(feed_bits, out.size() + 2));
    write_items(bench, true, out);
  } else {
    out.append(bench.body.reader());
  }
  remember(bench.items, snapshot);

  // No later snapshot would make up for the loss of a room's last.
  if (out.size() > feed_bits || core.finished) oversized_ = msg::Snapshot{epoch_, core.tick, out.to_bytes()};
  return !oversized_;
}

const Outlook& StateFeed::look(Viewer viewer, Workbench& bench) {
  const Outlook& outlook = replication_->interest().outlook(viewer);
  const std::span<const EntityId> parts = replication_->deltas().parts();
  const Tick now = replication_->world().tick();

  const std::span<const Interest::Sighting> sightings = replication_->interest().look(outlook);
  if (bench.sight.size() < sightings.size()) bench.sight.resize(sightings.size());
  auto next = bench.sight.begin();
  auto before = sight_.begin();
  for (const Interest::Sighting sighting : sightings) {
    const EntityId id = parts[sighting.index];
    for (; before != sight_.end() && before->id < id; ++before) departed_.push_back({before->id, now});
    if (before != sight_.end() && before->id == id) {
      *next++ = {id, sighting.index, before->since, before->sent};
      ++before;
    } else if (!sighting.fringe) {
      *next++ = {id, sighting.index, now};
    }
  }
  for (; before != sight_.end(); ++before) departed_.push_back({before->id, now});
  sight_.assign(bench.sight.begin(), next);
  return outlook;
}

void StateFeed::note_events(const Outlook& outlook) {
  std::uint64_t number = replication_->events().end() - replication_->new_events().size();
  for (const EmittedEvent& event : replication_->new_events()) {
    if (outlook.sees(event.presence)) events_.push_back(number);
    ++number;
  }
}

StateFeed::Snapshot& StateFeed::add_snapshot() {
  const WorldCore& core = replication_->world().core();
  if (in_flight_ == static_cast<std::size_t>(in_flight_seconds * core.tick_rate)) {
    std::rotate(snapshots_.begin(), snapshots_.begin() + 1, snapshots_.end());
    --in_flight_;
  }
  // What an outage made the list grow to is given back.
  if (snapshots_.size() > in_flight_ + 8) snapshots_.resize(in_flight_ + 1);
  if (in_flight_ == snapshots_.size()) snapshots_.emplace_back();
  Snapshot& snapshot = snapshots_[in_flight_++];
  snapshot.tick = snapshot.news_through = snapshot.events_through = core.tick;
  return snapshot;
}

void StateFeed::write_roster_changes(BitWriter& out, Snapshot& snapshot) const {
  const auto& changes = replication_->roster_changes();
  std::uint64_t next = baseline_->roster_end;
  for (const std::size_t limit = out.size() + roster_bits; next < changes.end() && out.size() < limit; ++next) {
    out.write_flag(true);
    out.append(changes[next].item.reader());
  }
  out.write_flag(false);
  snapshot.roster_end = next;
  if (next < changes.end()) snapshot.news_through = changes[next].tick - 1;
}

// A tick's events travel together, so that the client can tell a predicted one that is missing from one that is late.
void StateFeed::write_events(BitWriter& out, Snapshot& snapshot) const {
  const std::size_t limit = out.size() + event_bits;
  Tick last_written{-1};
  for (const std::uint64_t number : events_) {
    const auto& [tick, payload] = replication_->events()[number];
    if (out.size() >= limit && tick != last_written) {
      snapshot.events_through = tick - 1;
      break;
    }
    out.write_flag(true);
    out.write_small(static_cast<std::uint64_t>(snapshot.tick - tick), 1);
    write_blob(out, payload);
    last_written = tick;
  }
  out.write_flag(false);
  out.write_small(static_cast<std::uint64_t>(snapshot.tick - snapshot.events_through));
  snapshot.news_through = std::min(snapshot.news_through, snapshot.events_through);
}

void StateFeed::merge(std::vector<Item>& items) {
  const std::vector<Held>& held = baseline_->parts;
  DeltaCache& deltas = replication_->deltas();
  // Filled in place, as these lists grow by dozens for each client on each tick.
  items.resize(held.size() + sight_.size());
  auto next = items.begin();
  std::uint32_t old = 0;
  for (std::uint32_t seen = 0; seen < sight_.size(); ++seen) {
    const auto& [id, index, since, sent] = sight_[seen];
    for (; old < held.size() && held[old].id < id; ++old) *next++ = removal(old);
    if (old < held.size() && held[old].id == id) {
      // A client cannot coast back before its baseline, and must not learn of a turn that was out of its sight.
      *next++ = {old, seen, deltas.news(index, held[old].exact_at, std::max(baseline_->tick, since))};
      ++old;
    } else {
      *next++ = {.in_sight = seen, .news = deltas.whole(index)};
    }
  }
  for (; old < held.size(); ++old) *next++ = removal(old);
  items.erase(next, items.end());
}

// Shared and the seats always go. Then come removals, the viewer's own entities for up to half of the space, and all
// the rest, those that have waited longest first.
void StateFeed::take_turns(const Outlook& outlook, Workbench& bench, std::size_t bits) {
  std::vector<Item>& items = bench.items;
  const auto id_of = [&](const Item& item) {
    return item.in_sight == Item::absent ? baseline_->parts[item.in_baseline].id : sight_[item.in_sight].id;
  };
  const auto last_sent = [&](std::uint32_t at) {
    return std::pair{items[at].in_sight == Item::absent ? Tick{-2} : sight_[items[at].in_sight].sent, at};
  };
  bench.order.resize(items.size());
  std::iota(bench.order.begin(), bench.order.end(), 0U);
  std::ranges::sort(bench.order, {}, last_sent);
  for (Item& item : items) item.sent = false;

  std::size_t spent = 0;
  const auto take = [&](std::size_t limit, bool at_least_one, auto wanted) {
    for (const std::uint32_t at : bench.order) {
      Item& item = items[at];
      if (item.sent || !wanted(item)) continue;
      const std::size_t cost = cost_of(item, id_of(item), baseline_->parts.size());
      // One that can never fit takes its turn by the history channel.
      if (spent + cost > limit && !(at_least_one && cost > limit / 2)) break;
      at_least_one = false;
      item.sent = true;
      spent += cost;
    }
  };
  const auto is_mine = [&](const Item& item) {
    return item.in_sight != Item::absent &&
           outlook.owns(replication_->interest().presence(sight_[item.in_sight].index));
  };
  take(SIZE_MAX, false, [&](const Item& item) { return !is_entity(id_of(item)); });
  // If those alone overflow, the snapshot goes by the history channel anyway, and may as well be complete.
  if (spent > bits) bits = SIZE_MAX;
  take(bits / 2, true, is_mine);
  take(bits, true, [](const Item& /*item*/) { return true; });
}

// The client keeps entities that reached it in snapshots newer than the baseline. This list tells it which of them
// have gone; when it would be too long, the client is told to keep none.
void StateFeed::write_departed(BitWriter& out) const {
  out.write_flag(departed_.size() <= most_departed);
  if (departed_.size() > most_departed) return;
  for (const Held& part : departed_) {
    out.write_flag(true);
    write_next_id(out, {}, part.id);
  }
  out.write_flag(false);
}

void StateFeed::write_items(Workbench& bench, bool partial, BitWriter& out) const {
  bench.arrivals.clear();
  EntityId last_arrival;
  std::uint32_t next_place = 0;
  for (const Item& item : bench.items) {
    const Change change = item.news.change;
    if (!item.sent || (change == Change::confirmed && !partial)) continue;
    BitWriter& list = item.in_baseline == Item::absent ? bench.arrivals : out;
    list.write_flag(true);
    if (item.in_baseline == Item::absent) {
      const EntityId id = sight_[item.in_sight].id;
      write_next_id(list, std::exchange(last_arrival, id), id);
    } else {
      list.write_small(item.in_baseline - std::exchange(next_place, item.in_baseline + 1), usual_skip_bits);
      list.write_small(static_cast<std::uint64_t>(change), usual_change_bits);
    }
    if (item.news.bits) list.append(item.news.bits->reader());
  }
  out.write_flag(false);
  out.append(bench.arrivals.reader());
  out.write_flag(false);
}

void StateFeed::remember(const std::vector<Item>& items, Snapshot& snapshot) {
  snapshot.parts.reserve(items.size());
  snapshot.parts.resize(items.size());
  auto next = snapshot.parts.begin();
  for (const Item& item : items) {
    if (item.sent && item.in_sight != Item::absent) {
      sight_[item.in_sight].sent = snapshot.tick;
      *next++ = {sight_[item.in_sight].id, snapshot.tick};
    } else if (!item.sent && item.in_baseline != Item::absent) {
      *next++ = baseline_->parts[item.in_baseline];
    }
  }
  snapshot.parts.erase(next, snapshot.parts.end());
}

}  // namespace netcore::detail
