#include "world/hit_history.hpp"

#include <algorithm>
#include <utility>

#include "netcore/room.hpp"
#include "wire/packing.hpp"
#include "world/exact_blend.hpp"

namespace netcore::detail {
namespace {

constexpr std::uint64_t history_version = 1;
constexpr Duration default_max_rewind = std::chrono::milliseconds{500};
// A second of ticks, and the one before it. No game may ask for more.
constexpr std::int64_t most_ticks_kept = max_tick_rate + 1;

std::int64_t longest_rewind(const Simulation& world) {
  return std::max(least_lag, lag_of(world.traits().max_rewind.value_or(default_max_rewind), world.core().tick_rate));
}

void load_record(std::span<const std::int64_t> record, Loader value) {
  RecordSource source{record};
  value(source);
}

template <class T, class Write>
void write_table(BitWriter& out, const Table<T>& table, Write write_row) {
  out.write_natural(table.rows().size());
  EntityId previous;
  for (const auto& [id, value] : table.rows()) {
    write_next_id(out, std::exchange(previous, id), id);
    write_row(id, value);
  }
}

template <class T, class Read>
void read_table(BitReader& in, Table<T>& table, Read read_row) {
  EntityId id;
  for (std::size_t rows = in.read_count(in.left()); rows > 0; --rows) {
    id = read_next_id(in, id);
    table.find_or_add(id) = read_row(id);
  }
}

}  // namespace

void HitHistory::begin_tick(Simulation& world, const FrameData& frame) {
  if (!world.traits().can_be_hit) return;
  // A match that was stored before its game had targets must keep its hashes.
  if (!world.core().history && frame.lags.empty() && world.targets().empty()) return;
  HitHistory& history = of(world);
  history.remember(world);
  // A relay's server knows no game, so the game's bound is applied here, by every machine alike.
  for (const auto& [player, lag] : frame.lags) {
    history.lags_.find_or_add(seat_part(player)) = bounded_lag(lag, longest_rewind(world));
  }
}

void HitHistory::end_tick(Simulation& world) {
  if (world.core().history) of(world).forget_what_ended(world);
}

HitHistory& HitHistory::of(Simulation& world) {
  std::shared_ptr<HitHistory>& history = world.core().history;
  if (history.use_count() != 1) history = std::make_shared<HitHistory>(history ? *history : HitHistory{});
  return *history;
}

void HitHistory::carry_over(const Simulation& before, Simulation& after) {
  if (!after.traits().can_be_hit || after.tick() - before.tick() > after.core().tick_rate) return;
  after.core().history = before.core().history;
  HitHistory& history = of(after);
  history.remember(before);
  history.forget_what_ended(after);
}

void HitHistory::remember(const Simulation& world) {
  auto list = std::make_shared<const TargetList>(world, ticks_.empty() ? nullptr : ticks_.back().get());
  // Those that have ended are forgotten already, unless the world was changed between two ticks.
  if (!std::ranges::equal(lives_.rows(), list->targets(), {}, &WithId<Tick>::id, &TargetList::Target::id)) {
    Table<Tick> lives;
    for (const TargetList::Target& target : list->targets()) {
      const Tick* since = lives_.find(target.id);
      lives.find_or_add(target.id) = since ? *since : world.tick();
    }
    lives_ = std::move(lives);
  }
  ticks_.push_back(std::move(list));

  const ViewTime oldest = view_time_of(world.tick() + 1) - longest_rewind(world);
  while (ticks_.size() > 1 && view_time_of(ticks_[1]->tick()) <= oldest) ticks_.erase(ticks_.begin());
}

void HitHistory::forget_what_ended(const Simulation& world) {
  std::vector<EntityId> ended;
  for (const auto& [id, since] : lives_.rows()) {
    if (!lives_on(world, id)) ended.push_back(id);
  }
  lives_.erase_all(ended);

  ended.clear();
  for (const auto& [seat, lag] : lags_.rows()) {
    if (!world.ledger(seat.spawner)) ended.push_back(seat);
  }
  lags_.erase_all(ended);
}

bool HitHistory::lives_on(const Simulation& world, EntityId id) const {
  return world.can_be_hit(id) && !has_jumped(*ticks_.back()->find(id), world);
}

bool HitHistory::rewind(const Simulation& world, PlayerId player, EntityId id, Slot entity, Slot spare) const {
  const std::uint32_t* lag = lags_.find(seat_part(player));
  if (!lag || world.presence(id).owner == player || world.predicts(player, id)) return true;

  const auto time_of = [](const auto& past) { return view_time_of(past->tick()); };
  const ViewTime seen = std::max(view_time_of(world.tick()) - *lag, time_of(ticks_.front()));
  const auto later = std::ranges::upper_bound(ticks_, seen, {}, time_of);
  const TargetList& from = **std::prev(later);
  const TargetList& to = later == ticks_.end() ? from : **later;

  const Tick* since = lives_.find(id);
  const TargetList::Target* start = from.find(id);
  const TargetList::Target* end = to.find(id);
  if (!since || *since > from.tick() || !start || !end || !lives_on(world, id)) return false;
  try {
    load_record(to.fields_of(*end), entity.load);
    if (&from == &to) return true;
    load_record(from.fields_of(*start), spare.load);
    const Fraction fraction{seen - view_time_of(from.tick()), view_time_of(to.tick()) - view_time_of(from.tick())};
    const float t = static_cast<float>(fraction.part) / static_cast<float>(fraction.whole);
    if (!world.blend_values(spare.load.value, entity.load.value, t)) blend_exactly(spare.save, entity, fraction);
    return true;
  } catch (const DecodeError&) {
    return false;  // A prediction may hold a value outside its range, which `referee` would have put right.
  }
}

void HitHistory::write(BitWriter& out) const {
  out.write(history_version, 8);
  out.write_natural(ticks_.size());
  const TargetList* before = nullptr;
  for (const std::shared_ptr<const TargetList>& list : ticks_) list->write(out, std::exchange(before, list.get()));
  write_table(out, lives_, [&](EntityId /*id*/, Tick since) { write_value(out, since); });
  write_table(out, lags_, [&](EntityId /*seat*/, std::uint32_t lag) { out.write_natural(lag); });
}

std::shared_ptr<HitHistory> HitHistory::read(BitReader& in, Tick now) {
  if (in.read(8) != history_version) fail_to_decode("the world's history has a format that this netcore cannot read");
  auto history = std::make_shared<HitHistory>();
  const TargetList* before = nullptr;
  for (std::size_t count = in.read_count(most_ticks_kept); count > 0; --count) {
    before = history->ticks_.emplace_back(std::make_shared<const TargetList>(in, before)).get();
    if (before->tick() != now - static_cast<std::int64_t>(count)) fail_to_decode("the world's history skips a tick");
  }
  read_table(in, history->lives_, [&](EntityId /*id*/) { return read_value<Tick>(in); });
  read_table(in, history->lags_, [&](EntityId /*seat*/) { return read_value<std::uint32_t>(in); });
  return history;
}

}  // namespace netcore::detail
