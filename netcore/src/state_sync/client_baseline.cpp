#include "state_sync/client_baseline.hpp"

#include <algorithm>

#include "platform/prefetch.hpp"

namespace netcore::detail {
namespace {

// For one that is in sight, whose ancestors therefore all exist.
EntityId eldest_of(EntityId id, std::span<const EntityId> parts, const Outlook& outlook) {
  for (;;) {
    const auto index = static_cast<std::size_t>(std::ranges::lower_bound(parts, id) - parts.begin());
    const std::optional<EntityId>& parent = outlook.presences[index].parent;
    if (!parent) return id;
    id = *parent;
  }
}

bool is_in_sight(EntityId id, std::span<const Replica> replicas) {
  const auto replica = std::ranges::lower_bound(replicas, id, {}, &Replica::id);
  return replica != replicas.end() && replica->id == id && replica->in_sight;
}

}  // namespace

// At the fringe of sight an entity stays if it was there already, and a child if its family does.
void ClientBaseline::follow(std::span<const Interest::Sighting> sightings, const Outlook& outlook,
                            const DeltaCache& deltas, Tick now) {
  const std::span<const EntityId> parts = deltas.parts();
  const std::size_t known = replicas_.size();
  bool forgets = false;
  const auto lose = [&](Replica& replica) {
    if (std::exchange(replica.in_sight, false)) replica.since = now;
    forgets |= !replica.ever_sent;
  };

  std::size_t next = 0;
  for (const auto [index, fringe] : sightings) {
    const EntityId id = parts[index];
    while (next < known && replicas_[next].id < id) lose(replicas_[next++]);
    const bool is_known = next < known && replicas_[next].id == id;
    if (fringe) {
      const std::optional<EntityId>& parent = outlook.presences[index].parent;
      const bool stays = parent ? is_in_sight(eldest_of(*parent, parts, outlook), {replicas_.data(), known})
                                : is_known && replicas_[next].in_sight;
      if (!stays) continue;
    }

    Replica& replica = is_known ? replicas_[next++] : replicas_.emplace_back(Replica{.id = id, .in_sight = false});
    const Audience clearance = deltas.has_private_fields(index) ? outlook.clearance(index) : Audience::everyone;
    if (!replica.in_sight || clearance != replica.clearance) replica.since = now;
    if (!is_known) replica.sent_at = now - 1;
    replica.index = index;
    replica.in_sight = true;
    replica.clearance = clearance;
  }
  while (next < known) lose(replicas_[next++]);

  std::ranges::inplace_merge(replicas_, replicas_.begin() + static_cast<std::ptrdiff_t>(known), {}, &Replica::id);
  if (forgets) std::erase_if(replicas_, [](const Replica& replica) { return !replica.in_sight && !replica.ever_sent; });
}

void ClientBaseline::prefetch() const {
  constexpr std::size_t most_replicas = 48;  // The processor sees the rest coming.
  platform::prefetch_all(std::span{replicas_}.first(std::min(replicas_.size(), most_replicas)));
  platform::prefetch_all(std::span{snapshots_}.first(std::min(snapshots_.size(), in_flight_ + 1)));
}

void ClientBaseline::list_changes(const DeltaCache& deltas, std::vector<Change>& changes) {
  changes.clear();
  std::uint32_t place = 0;
  for (Replica& replica : replicas_) {
    const bool exact = replica.in_sight && replica.is_settled() &&
                       replica.samples.newest() >= deltas.surprised_at(replica.index, replica.clearance);
    if (!exact) {
      Change& change = changes.emplace_back();
      change.replica = &replica;
      change.place = place;
    }
    if (replica.is_held()) ++place;
  }
}

void ClientBaseline::encode(Change& change, DeltaCache& deltas) const {
  if (std::exchange(change.encoded, true)) return;
  const Replica& replica = *change.replica;
  if (!replica.in_sight) {
    change.encoding.op = replica.is_held() ? Op::removed : Op::withdrawn;
  } else if (replica.is_settled()) {
    change.encoding = deltas.change(replica.index, replica.clearance, replica.samples, tick_);
  } else {
    change.encoding = deltas.whole(replica.index, replica.clearance);
    if (!replica.is_held()) change.encoding.op = Op::arrived;
  }
}

void ClientBaseline::note_sent(Tick tick, std::span<const Change> changes, std::size_t datagrams) {
  constexpr std::size_t most_spare = 8;  // What an outage made the list grow to is given back.
  if (in_flight_ == snapshots_.size() || snapshots_.size() > in_flight_ + most_spare) snapshots_.resize(in_flight_ + 1);
  SentSnapshot& snapshot = snapshots_[in_flight_++];
  snapshot.tick = tick;
  snapshot.datagrams = datagrams;
  snapshot.parts.clear();
  for (const Change& change : changes) {
    if (change.encoding.op == Op::confirmed) continue;
    Replica& replica = *change.replica;
    replica.ever_sent = true;
    replica.sent_at = tick;
    SentPart& part = snapshot.parts.emplace_back();
    part.id = replica.id;
    part.datagram = change.datagram;
    part.clearance = replica.clearance;
    part.removed = !replica.in_sight;
  }
}

void ClientBaseline::note_sent_reliably(Tick tick, std::span<const Change> changes) {
  in_flight_ = 0;
  note_sent(tick, changes, 1);
  acknowledge({.through = tick});
}

bool ClientBaseline::acknowledge(const SnapshotAck& ack) {
  const std::span in_flight = std::span{snapshots_}.first(in_flight_);
  const auto last = std::ranges::find(in_flight, ack.through, &SentSnapshot::tick);
  if (last == in_flight.end()) return false;

  for (const SentSnapshot& snapshot : std::span{in_flight.begin(), last + 1}) {
    const DatagramSet arrived = low_bits(ack.arrived(snapshot.tick), static_cast<unsigned>(snapshot.datagrams));
    if (arrived != 0) apply(snapshot, arrived);
  }
  in_flight_ = static_cast<std::size_t>(std::rotate(in_flight.begin(), last + 1, in_flight.end()) - in_flight.begin());
  tick_ = ack.through;
  return true;
}

void ClientBaseline::apply(const SentSnapshot& snapshot, DatagramSet arrived) {
  auto replica = replicas_.begin();
  for (const SentPart& part : snapshot.parts) {
    if (part.datagram != Change::every_datagram && (arrived >> part.datagram & 1U) == 0) continue;
    while (replica != replicas_.end() && replica->id < part.id) ++replica;
    if (replica == replicas_.end() || replica->id != part.id) continue;

    if (part.removed || part.clearance != replica->samples_clearance) replica->samples = {};
    replica->samples_clearance = part.clearance;
    if (!part.removed) {
      replica->samples.add(snapshot.tick);
    } else if (!replica->in_sight && snapshot.tick >= replica->since) {
      replica->ever_sent = false;  // The client is rid of it, so `follow` forgets it.
    }
  }
}

}  // namespace netcore::detail
