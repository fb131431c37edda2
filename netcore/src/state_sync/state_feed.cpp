#include "state_sync/state_feed.hpp"

#include <algorithm>

#include "wire/live.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {
namespace {

// A client that is this far behind with its acknowledgements gets only a few snapshots a second...
constexpr std::int64_t in_flight_seconds = 2;
constexpr std::int64_t probes_per_second = 4;
// ...and at last starts afresh, so that the room can forget.
constexpr std::int64_t baseline_seconds = 30;

constexpr std::size_t unlimited = SIZE_MAX;
// It leaves room for the parts that every datagram repeats.
constexpr std::size_t largest_budget = feed_bits * max_datagrams * 7 / 10;

}  // namespace

void StateFeed::prefetch() const {
  if (!client_) return;
  client_->baseline.prefetch();
  client_->news.prefetch();
}

void StateFeed::acknowledge(const SnapshotAck& ack) {
  if (client_ && client_->baseline.acknowledge(ack)) client_->news.acknowledge(ack);
}

ReplicationState::Needs StateFeed::needs() const {
  const Tick now = replication_->world().tick();
  if (!client_) return {now, now};
  return {client_->news.through(), std::min(client_->oldest_sample, client_->baseline.tick())};
}

std::span<const BitWriter> StateFeed::write_live(Viewer viewer, std::size_t budget) {
  const WorldCore& core = replication_->world().core();
  if (client_ && core.tick - client_->news.through() > baseline_seconds * core.tick_rate) client_.reset();
  if (!client_ || client_->written_at == core.tick) return {};

  const Outlook& outlook = look(viewer);
  client_->news.note_events(outlook);
  return budget > 0 && may_write() ? write_snapshot(outlook, budget) : std::span<const BitWriter>{};
}

std::span<const BitWriter> StateFeed::write_snapshot(const Outlook& outlook, std::size_t budget) {
  const WorldCore& core = replication_->world().core();
  const bool cut = core.cut_at > client_->written_at;
  const bool must_arrive = cut || core.finished;
  news_.clear();
  const bool has_news = client_->news.write(news_);
  const Prioritizer::Choice choice = choose(outlook, must_arrive ? unlimited : std::min(budget, largest_budget));
  const SnapshotWriter::Snapshot snapshot{core.tick,
                                          {.baseline_age = core.tick - client_->baseline.tick(),
                                           .complete = choice.complete,
                                           .cut = cut,
                                           .has_news = has_news},
                                          news_,
                                          choice.changes,
                                          replication_->deltas().bits()};

  const auto datagrams = must_arrive ? std::span<const BitWriter>{} : replication_->writer().write(snapshot, feed_bits);
  if (datagrams.empty()) {
    write_reliably(snapshot);
    client_->news.note_sent_reliably();
  } else {
    client_->baseline.note_sent(core.tick, choice.changes, datagrams.size());
  }
  return datagrams;
}

std::optional<BulkMessage> StateFeed::next_bulk(Viewer viewer) {
  if (!client_) write_base(viewer);
  // A room that has finished has no later tick on which to catch up.
  if (!reliable_ && owes_last_snapshot()) write_snapshot(look(viewer), unlimited);
  reliable_is_leaving_ = reliable_.has_value();
  return std::exchange(reliable_, std::nullopt);
}

bool StateFeed::owes_last_snapshot() const {
  const WorldCore& core = replication_->world().core();
  return core.finished && client_->written_at < core.tick;
}

const Outlook& StateFeed::look(Viewer viewer) {
  Interest& interest = replication_->interest();
  const Outlook& outlook = interest.outlook(viewer);
  client_->baseline.follow(interest.look(outlook), outlook, replication_->deltas(), replication_->world().tick());
  return outlook;
}

// Live snapshots build on a reliable one, and would only take the link from it while it is being sent.
bool StateFeed::may_write() const {
  const WorldCore& core = replication_->world().core();
  const bool is_behind = std::cmp_greater(client_->baseline.in_flight(), in_flight_seconds * core.tick_rate);
  return !reliable_ && !reliable_is_leaving_ &&
         (!is_behind || (core.tick - client_->written_at) * probes_per_second >= core.tick_rate);
}

Prioritizer::Choice StateFeed::choose(const Outlook& outlook, std::size_t budget) {
  const Tick now = replication_->world().tick();
  const Prioritizer::Choice choice =
      replication_->prioritizer().choose({client_->baseline, replication_->deltas(), outlook, now, budget});
  // Samples lie as far apart as snapshots do, and further where some were lost.
  const std::int64_t spacing = now - std::exchange(client_->written_at, now);
  client_->oldest_sample =
      std::min(choice.oldest_sample, client_->baseline.tick() - (spacing * std::int64_t{max_samples} - 2));
  return choice;
}

void StateFeed::write_reliably(const SnapshotWriter::Snapshot& snapshot) {
  reliable_ = {epoch_, snapshot.tick, replication_->writer().write(snapshot, unlimited).front().to_bytes()};
  client_->baseline.note_sent_reliably(snapshot.tick, snapshot.changes);
}

void StateFeed::write_base(Viewer viewer) {
  const WorldCore& core = replication_->world().core();
  client_ = {ClientBaseline{core.tick}, NewsQueue{*replication_}, core.tick, core.tick};
  BitWriter opening;
  opening.write(core.seed, 64);
  write_roster(opening, core.roster);
  const Prioritizer::Choice choice = choose(look(viewer), unlimited);
  write_reliably({core.tick, {.has_news = true}, opening, choice.changes, replication_->deltas().bits()});
}

}  // namespace netcore::detail
