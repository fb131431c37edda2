#include "state_sync/prioritizer.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "wire/live.hpp"

namespace netcore::detail {
namespace {

// Up to here, a snapshot surely fits one datagram, whatever its news.
constexpr std::size_t short_snapshot_bits = feed_bits / 4;
constexpr std::size_t most_repeated_bits = feed_bits / 4;
constexpr std::size_t most_repeated_parts = 16;

constexpr double weight_of_owned = 8;
constexpr double weight_of_nearest = 4;  // against 1 at the edge of sight
constexpr double weight_of_arrival = 2;
constexpr double weight_of_removal = 16;

constexpr std::size_t share_for_oldest = 8;
constexpr std::size_t share_for_confirmations = 16;

// About what the writer adds to a change.
constexpr std::size_t bits_in_run = 1;
constexpr std::size_t bits_by_place = 10;
constexpr std::size_t bits_by_id = 24;

std::size_t cost_of(const Change& change, bool in_runs) {
  const Op op = change.encoding.op;
  return change.encoding.size() + (goes_by_id(op) ? bits_by_id : in_runs && is_run(op) ? bits_in_run : bits_by_place);
}

double weight_of(const Replica& replica, const Outlook& outlook) {
  if (!replica.in_sight) return weight_of_removal;
  const Presence& presence = outlook.presences[replica.index];
  const double weight = presence.priority * (replica.ever_sent ? 1 : weight_of_arrival);
  if (outlook.owns(presence)) return weight * weight_of_owned;

  double nearest = 1;  // squared, as a share of the eye's sight
  for (const Presence* eye : outlook.eyes) {
    const double x = presence.x - eye->x;
    const double y = presence.y - eye->y;
    const double z = presence.z - eye->z;
    nearest = std::min(nearest, (x * x + y * y + z * z) / (eye->sight * eye->sight));
  }
  return weight * weight_of_nearest / (1 + (weight_of_nearest - 1) * std::sqrt(nearest));
}

}  // namespace

Prioritizer::Choice Prioritizer::choose(const Request& request) {
  request.baseline.list_changes(request.deltas, changes_);
  const std::size_t needed = encode_within_budget(request);
  const bool fits = needed <= request.budget;
  if (fits && needed <= short_snapshot_bits) return {changes_};

  for (Change& change : changes_) change.chosen = fits;
  const std::size_t listed = changes_.size();
  std::size_t spent = repeat_vital_parts(request);
  Choice choice;
  if (!fits) {
    const auto waited = [&](const Replica& replica) { return static_cast<double>(request.now - replica.sent_at); };
    const std::size_t left = request.budget - std::min(spent, request.budget / 2);
    spent = take_best(request, left / share_for_oldest, waited);
    take_best(request, left - std::min(spent, left / 2),
              [&](const Replica& replica) { return waited(replica) * weight_of(replica, request.outlook); });
    for (const Change& change : std::span{changes_}.first(listed)) {
      choice.complete &= change.chosen;
      if (change.replica->in_sight && change.replica->is_held()) {
        choice.oldest_sample = std::min(choice.oldest_sample, change.replica->samples.oldest(request.now));
      }
    }
  }

  if (changes_.size() > listed) {
    const auto added = changes_.begin() + static_cast<std::ptrdiff_t>(listed);
    std::ranges::sort(added, changes_.end(), {}, &Change::replica);
    std::ranges::inplace_merge(changes_, added, {}, &Change::replica);
  }
  if (!choice.complete) confirm_unchanged(request, request.budget / share_for_confirmations);
  choice.changes = changes_;
  return choice;
}

std::size_t Prioritizer::encode_within_budget(const Request& request) {
  std::size_t needed = 0;
  for (Change& change : changes_) {
    if (needed > request.budget) break;
    request.baseline.encode(change, request.deltas);
    needed += cost_of(change, true);
  }
  return needed;
}

std::size_t Prioritizer::repeat_vital_parts(const Request& request) {
  const std::span<Replica> replicas = request.baseline.replicas();
  const std::span<const Presence> presences = request.outlook.presences;
  vital_.clear();
  const auto add = [&](EntityId id) {
    const auto replica = std::ranges::lower_bound(replicas, id, {}, &Replica::id);
    if (replica != replicas.end() && replica->id == id && replica->in_sight) vital_.push_back(&*replica);
  };
  add(shared_part);
  for (const std::uint32_t index : request.outlook.own_parts) add(request.deltas.parts()[index]);

  // Of a player's many entities, those that see for them are likeliest to be the ones that they steer.
  const auto rank = [&](const Replica* replica) {
    const Presence& presence = presences[replica->index];
    return std::tuple{is_entity(replica->id), presence.sight <= 0, -presence.priority, replica->id};
  };
  const auto last = vital_.begin() + static_cast<std::ptrdiff_t>(std::min(vital_.size(), most_repeated_parts));
  std::ranges::partial_sort(vital_, last, {}, rank);

  const std::size_t listed = changes_.size();
  std::size_t spent = 0;
  std::size_t repeated = 0;
  bool has_entity = false;
  for (Replica* replica : std::span{vital_.begin(), last}) {
    if (is_entity(replica->id) && std::exchange(has_entity, true) && spent > request.budget / 2) break;
    Change& change = change_for(request, *replica, listed);
    const std::size_t cost = cost_of(change, false);
    change.chosen = true;
    spent += cost;
    if (repeated + cost > most_repeated_bits) continue;
    change.datagram = Change::every_datagram;
    repeated += cost;
  }
  return spent;
}

// For a part that has not changed, it adds one that says so.
Change& Prioritizer::change_for(const Request& request, Replica& replica, std::size_t listed) {
  const std::span changes = std::span{changes_}.first(listed);
  const auto next = std::ranges::lower_bound(changes, &replica, {}, &Change::replica);
  if (next != changes.end() && next->replica == &replica) {
    request.baseline.encode(*next, request.deltas);
    return *next;
  }
  // All that lie between two changes are held.
  const Change* before = next == changes.begin() ? nullptr : &*std::prev(next);
  const auto place =
      before ? std::int64_t{before->place} + (before->replica->is_held() ? 1 : 0) + (&replica - before->replica - 1)
             : &replica - request.baseline.replicas().data();
  return changes_.emplace_back(
      Change{.replica = &replica, .place = static_cast<std::uint32_t>(place), .encoded = true});
}

// The last one taken may overdraw the budget, or a large entity would never fit a small one.
template <class Score>
std::size_t Prioritizer::take_best(const Request& request, std::size_t budget, Score score) {
  queue_.clear();
  for (std::uint32_t at = 0; at < changes_.size(); ++at) {
    if (!changes_[at].chosen) queue_.emplace_back(static_cast<float>(score(*changes_[at].replica)), at);
  }
  // Among equals the lowest id goes first, which is a parent more often than its child.
  const auto lower = [](const auto& one, const auto& other) {
    return one.first < other.first || (one.first == other.first && one.second > other.second);
  };
  std::ranges::make_heap(queue_, lower);

  std::size_t spent = 0;
  for (; !queue_.empty() && spent <= budget; queue_.pop_back()) {
    std::ranges::pop_heap(queue_, lower);
    Change& change = changes_[queue_.back().second];
    request.baseline.encode(change, request.deltas);
    change.chosen = true;
    spent += cost_of(change, false);
  }
  return spent;
}

// Drops the changes that wait. The client cannot tell those from parts that have not changed, so the runs of such parts
// are named: all of them, or each in its turn.
void Prioritizer::confirm_unchanged(const Request& request, std::size_t budget) {
  const std::span<Replica> replicas = request.baseline.replicas();
  const std::size_t listed = changes_.size();
  Replica* next = replicas.data();
  std::uint32_t place = 0;
  for (std::size_t at = 0; at <= listed; ++at) {
    Replica* end = at < listed ? changes_[at].replica : replicas.data() + replicas.size();
    const auto length = static_cast<std::uint32_t>(end - next);
    if (length > 0) changes_.push_back({.replica = next, .place = place, .length = length, .encoded = true});
    if (at == listed) break;
    place += length + (end->is_held() ? 1 : 0);
    next = end + 1;
  }

  const std::span runs = std::span{changes_}.subspan(listed);
  const std::size_t affordable = budget / (2 * bits_by_place) + 1;
  if (runs.size() > affordable) {
    const auto longest_unconfirmed = [](const Change& run) { return std::pair{run.replica->confirmed_at, run.place}; };
    std::ranges::nth_element(runs, runs.begin() + static_cast<std::ptrdiff_t>(affordable), {}, longest_unconfirmed);
    changes_.resize(listed + affordable);
  }
  for (const Change& run : std::span{changes_}.subspan(listed)) {
    for (Replica& replica : std::span{run.replica, run.length}) replica.confirmed_at = request.now;
  }
  std::erase_if(changes_, [](const Change& change) { return !change.chosen; });
  std::ranges::sort(changes_, {}, &Change::replica);
}

}  // namespace netcore::detail
