#include "world/schema.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "wire/field_list.hpp"

namespace netcore::detail {
namespace {

constexpr std::int64_t most_kinds = 256;

std::string description_of(const FieldType& type) {
  const auto range = [&type] { return " from " + std::to_string(type.low) + " to " + std::to_string(type.high); };
  switch (type.kind) {
    case FieldKind::flag: return "a flag";
    case FieldKind::presses: return "a count of presses";
    case FieldKind::natural: return type.low < 0 ? "an unsigned number of 64 bits" : "an unsigned number" + range();
    case FieldKind::integer: return "a signed number" + range();
    case FieldKind::fixed: return "a fixed-point number";
    case FieldKind::real32: return "a float";
    case FieldKind::real64: return "a double";
    case FieldKind::quantized: return "steps of 1/" + std::to_string(type.per_unit) + range();
    case FieldKind::angle: return "an angle";
    case FieldKind::rotation: return "a part of a rotation";
    case FieldKind::ranged: break;
  }
  return type.teleports ? "a count of teleports" : "a whole number" + range();
}

// Gives every list one element and every optional a value, so that their fields show too.
class SampleSource final : public FieldSource {
 public:
  explicit SampleSource(std::int64_t first) : next_{first} {}

  std::int64_t get(const FieldType& type) override { return std::clamp(std::exchange(next_, 1), type.low, type.high); }
  void get_bytes(std::span<std::byte> bytes) override { std::ranges::fill(bytes, std::byte{'a'}); }
  [[nodiscard]] std::size_t most_left() const override { return 1; }

 private:
  std::int64_t next_;
};

class SchemaSink final : public FieldSink {
 public:
  explicit SchemaSink(Audience sees) { clearance = sees; }

  void put(const FieldType& type, std::int64_t value) override {
    if (holds_.empty()) first_ = type;
    names_.put(type, value);
    holds_.push_back(description_of(type));
  }
  void put_bytes(ByteView bytes) override {
    names_.put_bytes(bytes);
    holds_.push_back(std::to_string(bytes.size()) + " bytes");
  }
  void put_text(const std::string& text) override {
    names_.put_text(text);
    holds_.back() = "a text";
  }
  bool admits(Audience fields) override {
    if (is_private(fields)) groups_.emplace_back(holds_.size(), fields);
    return FieldSink::admits(fields);
  }
  void enter(const char* name) override { names_.enter(name); }
  void enter_element(std::size_t index) override { names_.enter_element(index); }
  void leave() override { names_.leave(); }

  // 0 unless the value is a variant.
  [[nodiscard]] std::int64_t kinds() const {
    const bool is_variant = !holds_.empty() && names_.fields().front().path == "kind" &&
                            first_.kind == FieldKind::natural && first_.low == 0 && first_.high < most_kinds;
    return is_variant ? first_.high + 1 : 0;
  }

  [[nodiscard]] Schema fields(const std::string& type) const {
    Schema schema;
    for (std::size_t index = 0; index < holds_.size(); ++index) {
      schema.push_back({type, names_.fields()[index].path, holds_[index]});
    }
    for (const auto& [first, audience] : groups_) {
      const char* whom = audience == Audience::team ? "its team" : audience == Audience::owner ? "its owner" : "nobody";
      if (first < schema.size()) schema[first].holds.append(", only for ").append(whom);
    }
    return schema;
  }

 private:
  FieldList names_;
  std::vector<std::string> holds_;
  std::vector<std::pair<std::size_t, Audience>> groups_;  // where each `only_for` starts
  FieldType first_;
};

SchemaSink fields_in(Saver value, Audience clearance = full_clearance) {
  SchemaSink sink{clearance};
  value(sink);
  return sink;
}

// A group's end does not show, but the fields that are left for strangers tell it.
Schema sample_of(Slot value, std::int64_t first, const std::string& type) {
  SampleSource source{first};
  value.load(source);
  Schema schema = fields_in(value.save).fields(type);
  const std::size_t shown = fields_in(value.save, Audience::everyone).fields(type).size();
  if (shown < schema.size())
    schema.push_back({type, "(only_for)", std::to_string(schema.size() - shown + 1) + " fields"});
  return schema;
}

std::string plain_name(const std::string& path) {
  std::string name;
  for (const char letter : path) {
    if (letter != '_') name += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return name;
}

bool same_field(const SchemaField& one, const SchemaField& other) {
  const bool unnamed = (one.path + other.path).find('#') != std::string::npos;
  return one.type == other.type && one.holds == other.holds &&
         (unnamed || plain_name(one.path) == plain_name(other.path));
}

}  // namespace

Schema schema_of(const Rules& rules) {
  Schema schema;
  rules.for_each_type([&schema](const std::string& name, Slot blank) {
    const SchemaSink as_given = fields_in(blank.save);
    Schema fields;
    try {
      if (as_given.kinds() == 0) fields = sample_of(blank, 1, name);
      for (std::int64_t kind = 0; kind < as_given.kinds(); ++kind) {
        const Schema own = sample_of(blank, kind, name + " (kind " + std::to_string(kind) + ')');
        fields.insert(fields.end(), own.begin(), own.end());
      }
    } catch (const std::exception&) {
      fields = as_given.fields(name);  // The type's own code refuses a made-up value.
    }
    schema.insert(schema.end(), fields.begin(), fields.end());
  });
  return schema;
}

std::string schema_difference(const Schema& server, const Schema& client) {
  const auto [theirs, ours] = std::mismatch(server.begin(), server.end(), client.begin(), client.end(), same_field);
  if (theirs == server.end() && ours == client.end()) return {};
  const auto name = [](const SchemaField& field) { return field.type + " field " + field.path; };
  const auto goes_on = [](const Schema& schema, auto place, const std::string& type) {
    return std::ranges::any_of(place, schema.end(), [&](const SchemaField& field) { return field.type == type; });
  };
  if (theirs != server.end() && !goes_on(client, ours, theirs->type)) return "this client lacks " + name(*theirs);
  if (ours != client.end() && !goes_on(server, theirs, ours->type)) return "the server lacks " + name(*ours);
  if (plain_name(theirs->path) == plain_name(ours->path)) {
    return name(*ours) + " is " + theirs->holds + " on the server, and " + ours->holds + " on this client";
  }
  return "the server has " + name(*theirs) + " (" + theirs->holds + ") where this client has " + ours->path + " (" +
         ours->holds + ')';
}

}  // namespace netcore::detail
