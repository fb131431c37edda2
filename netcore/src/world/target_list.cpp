#include "world/target_list.hpp"

#include <algorithm>
#include <utility>

#include "wire/packing.hpp"

namespace netcore::detail {
namespace {

// Notes an entity's teleports, and appends its fields to a record if there is one.
class TargetSink final : public WordSink {
 public:
  explicit TargetSink(Record* fields) : fields_{fields} {}

  void put(const FieldType& type, std::int64_t value) override {
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
    if (type.teleports) teleports = (teleports.value_or(0) + static_cast<std::uint64_t>(value) + 1) * odd;
    if (fields_) fields_->push_back(value);
  }

  std::optional<std::uint64_t> teleports;

 private:
  void put_word(std::uint64_t word, unsigned /*bits*/) override { put({}, static_cast<std::int64_t>(word)); }

  Record* fields_;
};

Presence where(const Simulation& world, EntityId id) {
  return world.traits().snap_distance ? world.presence(id) : Presence{};
}

std::span<const std::int64_t> fields_in(const TargetList* list, EntityId id) {
  const TargetList::Target* target = list ? list->find(id) : nullptr;
  return target ? list->fields_of(*target) : std::span<const std::int64_t>{};
}

std::uint64_t field_or_zero(std::span<const std::int64_t> fields, std::size_t at) {
  return at < fields.size() ? static_cast<std::uint64_t>(fields[at]) : 0;
}

}  // namespace

TargetList::TargetList(const Simulation& world, const TargetList* before) : tick_{world.tick()} {
  const std::vector<EntityId> ids = world.targets();
  targets_.reserve(ids.size());
  if (before) fields_.reserve(before->fields_.size());
  for (const EntityId id : ids) {
    const auto first = static_cast<std::uint32_t>(fields_.size());
    TargetSink sink{&fields_};
    world.save_part(id, sink);
    const Presence at = where(world, id);
    targets_.push_back(
        {id, first, static_cast<std::uint32_t>(fields_.size()) - first, {sink.teleports, at.x, at.y, at.z}});
  }
}

TargetList::TargetList(BitReader& in, const TargetList* before) : tick_{read_value<Tick>(in)} {
  EntityId id;
  for (std::size_t count = in.read_count(in.left()); count > 0; --count) {
    id = read_next_id(in, id);
    const std::span<const std::int64_t> earlier = fields_in(before, id);
    const auto fields = static_cast<std::uint32_t>(in.read_count(in.left()));
    targets_.push_back({id, static_cast<std::uint32_t>(fields_.size()), fields});
    for (std::size_t at = 0; at < fields; ++at) {
      const auto change = static_cast<std::uint64_t>(unzigzag(in.read_natural()));
      fields_.push_back(static_cast<std::int64_t>(field_or_zero(earlier, at) + change));
    }
  }
}

void TargetList::write(BitWriter& out, const TargetList* before) const {
  write_value(out, tick_);
  out.write_natural(targets_.size());
  EntityId previous;
  for (const Target& target : targets_) {
    write_next_id(out, std::exchange(previous, target.id), target.id);
    const std::span<const std::int64_t> earlier = fields_in(before, target.id);
    const std::span<const std::int64_t> fields = fields_of(target);
    out.write_natural(fields.size());
    for (std::size_t at = 0; at < fields.size(); ++at) {
      const std::uint64_t change = static_cast<std::uint64_t>(fields[at]) - field_or_zero(earlier, at);
      out.write_natural(zigzag(static_cast<std::int64_t>(change)));
    }
  }
}

const TargetList::Target* TargetList::find(EntityId id) const {
  const auto found = std::ranges::lower_bound(targets_, id, {}, &Target::id);
  return found != targets_.end() && found->id == id ? &*found : nullptr;
}

bool has_jumped(const TargetList::Target& target, const Simulation& world) {
  const TargetList::Place& before = target.place;
  TargetSink sink{nullptr};
  if (before.teleports) world.save_part(target.id, sink);
  const Presence now = where(world, target.id);
  const auto squared = [](double length) { return length * length; };
  const double jump = squared(now.x - before.x) + squared(now.y - before.y) + squared(now.z - before.z);
  return sink.teleports != before.teleports || jump > squared(world.snap_distance());
}

}  // namespace netcore::detail
