#include "state_sync/bandwidth_profiler.hpp"

#include <algorithm>
#include <cereal/details/util.hpp>
#include <string>

#include "wire/field_list.hpp"

namespace netcore::detail {
namespace {

// A server chooses the shapes of values, and so could make up names without end.
constexpr std::size_t most_names = 256;

// Notes the bits that each field takes from the datagram.
class MeteredSource final : public FieldSource {
 public:
  MeteredSource(FieldSource& source, const BitReader& in) : source_{&source}, in_{&in}, position_{in.position()} {
    clearance = source.clearance;
  }

  std::int64_t get(const FieldType& type) override {
    const std::int64_t value = source_->get(type);
    note_field();
    return value;
  }
  void get_bytes(std::span<std::byte> bytes) override {
    source_->get_bytes(bytes);
    note_field();
  }
  [[nodiscard]] std::size_t most_left() const override { return source_->most_left(); }

  std::vector<std::size_t> bits;

 private:
  void note_field() { bits.push_back(in_->position() - std::exchange(position_, in_->position())); }

  FieldSource* source_;
  const BitReader* in_;
  std::size_t position_;
};

// An entity's kind is the first variant in it, or else its field named "kind".
std::string kind_of(EntityId id, const FieldList& list) {
  if (!is_entity(id)) return id == shared_part ? "shared" : "seat";
  if (list.first_alternative()) return cereal::util::demangle(list.first_alternative()->name());
  const auto kind = std::ranges::find(list.fields(), "kind", &NamedField::path);
  return kind == list.fields().end() || kind->form != NamedField::Form::number ? "entity" : "kind " + kind->value;
}

// "items[2].count" counts under "items[].count", and "attitude.#1" under "attitude".
std::string without_indices(const std::string& path) {
  std::string name;
  for (const char letter : path.substr(0, path.find(".#"))) {
    if (name.empty() || name.back() != '[' || letter == ']') name += letter;
  }
  return name;
}

template <class Value>
Value& entry_for(std::map<std::string, Value>& entries, const std::string& name) {
  return entries[entries.size() < most_names || entries.contains(name) ? name : "others"];
}

}  // namespace

void BandwidthProfiler::read(DeadReckoner& reckoner, EntityId id, FieldSource& source, const BitReader& in) {
  if (!on_) return reckoner.read(id, source);
  MeteredSource meter{source, in};
  reckoner.read(id, meter);
  FieldList list;
  list.clearance = source.clearance;
  reckoner.save_read(id, list);

  KindCost& kind = entry_for(*profile_, kind_of(id, list));
  ++kind.updates;
  std::size_t next = 0;
  for (const NamedField& field : list.fields()) {
    // A text was read as its size and then its letters.
    const std::size_t end = std::min(next + (field.form == NamedField::Form::text ? 2 : 1), meter.bits.size());
    std::uint64_t& bits = entry_for(kind.field_bits, without_indices(field.path));
    while (next < end) bits += meter.bits[next++];
  }
}

void BandwidthProfiler::count_waiting(const Simulation& world, const std::function<bool(EntityId)>& is_stale) {
  for (auto& [name, kind] : *profile_) kind.stale = 0;
  if (!on_) return;
  std::vector<EntityId> parts;
  world.list_parts(parts);
  for (const EntityId id : parts) {
    if (!is_stale(id)) continue;
    FieldList list;
    world.save_part(id, list);
    ++entry_for(*profile_, kind_of(id, list)).stale;
  }
}

}  // namespace netcore::detail
