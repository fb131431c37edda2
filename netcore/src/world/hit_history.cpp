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

class TeleportFinder final : public FieldSink {
 public:
  void put(const FieldType& type, std::int64_t value) override {
    if (type.teleports) counts.push_back(value);
  }
  void put_bytes(ByteView /*bytes*/) override {}

  Record counts;
};

std::int64_t longest_rewind(const Simulation& world) {
  return std::max(least_lag, lag_of(world.traits().max_rewind.value_or(default_max_rewind), world.core().tick_rate));
}

void load_record(const Record& record, Loader value) {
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

// Each field is written as its change since the tick before, so one that stays takes a bit.
std::uint64_t field_before(const Record* before, std::size_t at) {
  return before && at < before->size() ? static_cast<std::uint64_t>((*before)[at]) : 0;
}

void write_changes(BitWriter& out, const Record& fields, const Record* before) {
  out.write_natural(fields.size());
  for (std::size_t at = 0; at < fields.size(); ++at) {
    const std::uint64_t change = static_cast<std::uint64_t>(fields[at]) - field_before(before, at);
    out.write_natural(zigzag(static_cast<std::int64_t>(change)));
  }
}

Record read_changes(BitReader& in, const Record* before) {
  Record fields(in.read_count(in.left()));
  for (std::size_t at = 0; at < fields.size(); ++at) {
    const auto change = static_cast<std::uint64_t>(unzigzag(in.read_natural()));
    fields[at] = static_cast<std::int64_t>(field_before(before, at) + change);
  }
  return fields;
}

}  // namespace

std::vector<EntityId> targets_in(const Simulation& world) {
  std::vector<EntityId> parts;
  world.list_parts(parts);
  std::erase_if(parts, [&](EntityId id) { return !world.can_be_hit(id); });
  return parts;
}

void HitHistory::begin_tick(Simulation& world, const FrameData& frame) {
  if (!world.traits().can_be_hit) return;
  // A match that was stored before its game had targets must keep its hashes.
  if (!world.core().history && frame.lags.empty() && targets_in(world).empty()) return;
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

HitHistory::Place HitHistory::place_of(const Simulation& world, EntityId id) {
  const Presence presence = world.traits().snap_distance ? world.presence(id) : Presence{};
  TeleportFinder teleports;
  world.save_part(id, teleports);
  return {std::move(teleports.counts), presence.x, presence.y, presence.z};
}

void HitHistory::remember(const Simulation& world) {
  auto past = std::make_shared<Past>(Past{world.tick()});
  Table<Tick> lives;
  places_.clear();
  std::size_t expected_fields = 0;
  for (const EntityId id : targets_in(world)) {
    Record& fields = past->entities.find_or_add(id);
    fields.reserve(expected_fields);
    RecordSink sink{fields};
    world.save_part(id, sink);
    expected_fields = fields.size();
    const Tick* since = lives_.find(id);
    lives.find_or_add(id) = since ? *since : world.tick();
    places_.find_or_add(id) = place_of(world, id);
  }
  lives_ = std::move(lives);
  ticks_.push_back(std::move(past));

  const ViewTime oldest = view_time_of(world.tick() + 1) - longest_rewind(world);
  while (ticks_.size() > 1 && view_time_of(ticks_[1]->tick) <= oldest) ticks_.erase(ticks_.begin());
}

void HitHistory::forget_what_ended(const Simulation& world) {
  std::vector<EntityId> ended;
  for (const auto& [id, since] : lives_.rows()) {
    if (!lives_on(world, id)) ended.push_back(id);
  }
  lives_.erase_all(ended);
  places_.clear();

  ended.clear();
  for (const auto& [seat, lag] : lags_.rows()) {
    if (!world.ledger(seat.spawner)) ended.push_back(seat);
  }
  lags_.erase_all(ended);
}

bool HitHistory::lives_on(const Simulation& world, EntityId id) const {
  if (!world.can_be_hit(id)) return false;
  const Place& before = *places_.find(id);
  const Place now = place_of(world, id);
  const auto squared = [](double length) { return length * length; };
  const double jump = squared(now.x - before.x) + squared(now.y - before.y) + squared(now.z - before.z);
  return now.teleports == before.teleports && !(jump > squared(world.snap_distance()));
}

bool HitHistory::rewind(const Simulation& world, PlayerId player, EntityId id, Slot entity, Slot spare) const {
  const std::uint32_t* lag = lags_.find(seat_part(player));
  if (!lag || world.presence(id).owner == player || world.predicts(player, id)) return true;

  const auto time_of = [](const auto& past) { return view_time_of(past->tick); };
  const ViewTime seen = std::max(view_time_of(world.tick()) - *lag, time_of(ticks_.front()));
  const auto later = std::ranges::upper_bound(ticks_, seen, {}, time_of);
  const Past& from = **std::prev(later);
  const Past& to = later == ticks_.end() ? from : **later;

  const Tick* since = lives_.find(id);
  const Record* start = from.entities.find(id);
  const Record* end = to.entities.find(id);
  if (!since || *since > from.tick || !start || !end || !lives_on(world, id)) return false;
  try {
    load_record(*end, entity.load);
    if (&from == &to) return true;
    load_record(*start, spare.load);
    const Fraction fraction{seen - view_time_of(from.tick), view_time_of(to.tick) - view_time_of(from.tick)};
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
  const Past* before = nullptr;
  for (const std::shared_ptr<const Past>& past : ticks_) {
    write_value(out, past->tick);
    write_table(out, past->entities, [&](EntityId id, const Record& fields) {
      write_changes(out, fields, before ? before->entities.find(id) : nullptr);
    });
    before = past.get();
  }
  write_table(out, lives_, [&](EntityId /*id*/, Tick since) { write_value(out, since); });
  write_table(out, lags_, [&](EntityId /*seat*/, std::uint32_t lag) { out.write_natural(lag); });
}

std::shared_ptr<HitHistory> HitHistory::read(BitReader& in, Tick now) {
  if (in.read(8) != history_version) fail_to_decode("the world's history has a format that this netcore cannot read");
  auto history = std::make_shared<HitHistory>();
  const Past* before = nullptr;
  for (std::size_t count = in.read_count(most_ticks_kept); count > 0; --count) {
    auto past = std::make_shared<Past>(Past{read_value<Tick>(in)});
    if (past->tick != now - static_cast<std::int64_t>(count)) fail_to_decode("the world's history skips a tick");
    read_table(in, past->entities,
               [&](EntityId id) { return read_changes(in, before ? before->entities.find(id) : nullptr); });
    before = history->ticks_.emplace_back(std::move(past)).get();
  }
  read_table(in, history->lives_, [&](EntityId /*id*/) { return read_value<Tick>(in); });
  read_table(in, history->lags_, [&](EntityId /*seat*/) { return read_value<std::uint32_t>(in); });
  return history;
}

}  // namespace netcore::detail
