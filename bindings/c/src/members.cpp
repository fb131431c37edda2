// Checks a schema, so that no field can reach outside its struct.
#include <algorithm>
#include <initializer_list>
#include <span>
#include <stdexcept>

#include "convert.hpp"
#include "layout.hpp"
#include "netcore/detail/archive.hpp"

namespace netcore::c_api {
namespace {

using detail::FieldKind;
using detail::FieldType;
using Fields = std::span<const netcore_field>;

constexpr std::size_t max_type_size = 1 << 20;
constexpr std::int64_t max_kinds = 64;
constexpr int max_list_depth = 8;
constexpr std::int64_t counter_cycle = 16;

void demand(bool holds, const char* otherwise) {
  if (!holds) throw std::invalid_argument{otherwise};
}

void demand_size(const netcore_field& field, std::initializer_list<std::uint32_t> sizes) {
  if (std::find(sizes.begin(), sizes.end(), field.size) != sizes.end()) return;
  throw std::invalid_argument{"its type cannot be " + std::to_string(field.size) + " bytes long"};
}

template <class... Sizes>
FieldType integer_type(const netcore_field& field) {
  demand_size(field, {1, 2, 4, 8});
  FieldType type;
  ((type = sizeof(Sizes) == field.size ? detail::type_of<Sizes>() : type), ...);
  return type;
}

FieldType signed_type(const netcore_field& field) {
  return integer_type<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(field);
}

FieldType unsigned_type(const netcore_field& field) {
  return integer_type<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(field);
}

FieldType bounded_type(const netcore_field& field, FieldKind kind, std::int64_t low) {
  const FieldType room = low < 0 ? signed_type(field) : unsigned_type(field);
  demand(low <= field.high, "its low is above its high");
  demand(low >= room.low && field.high <= room.high, "its range does not fit its size");
  return {kind, low, field.high};
}

FieldType quantized_type(const netcore_field& field) {
  demand(field.per_unit >= 1 && field.per_unit <= 1'000'000, "per_unit must be from 1 to 1,000,000");
  demand(field.low < field.high, "its low must be below its high");
  demand(field.low >= INT32_MIN / field.per_unit && field.high <= INT32_MAX / field.per_unit,
         "its steps do not fit 32 bits");
  return {FieldKind::quantized, field.low * field.per_unit, field.high * field.per_unit, field.per_unit};
}

FieldType type_of_field(const netcore_field& field) {
  const auto of_size = [&field](std::uint32_t size, FieldType type) {
    demand_size(field, {size});
    return type;
  };
  switch (field.type) {
    case NETCORE_FIELD_BOOL: return of_size(1, detail::type_of<bool>());
    case NETCORE_FIELD_RANGED:
      demand(field.low != 0 || field.high != 0, "it has no range: set low and high");
      return bounded_type(field, FieldKind::ranged, field.low);
    case NETCORE_FIELD_INT: return signed_type(field);
    case NETCORE_FIELD_UINT: return unsigned_type(field);
    case NETCORE_FIELD_FLOAT: return field.size == 4 ? detail::float_type : of_size(8, detail::double_type);
    case NETCORE_FIELD_FIXED: return of_size(4, {FieldKind::fixed, INT32_MIN, INT32_MAX});
    case NETCORE_FIELD_QUANTIZED: return of_size(4, quantized_type(field));
    case NETCORE_FIELD_ANGLE: return of_size(2, {FieldKind::angle, INT16_MIN, INT16_MAX});
    case NETCORE_FIELD_PRESSES: return of_size(1, {FieldKind::presses, 0, counter_cycle - 1});
    case NETCORE_FIELD_TELEPORTS: return of_size(1, {FieldKind::ranged, 0, counter_cycle - 1, 1, true});
    case NETCORE_FIELD_TEXT: demand(field.size >= 2, "a text needs at least 2 bytes"); return detail::size_type;
    case NETCORE_FIELD_LIST:
      demand(field.high >= 1 && field.high <= std::int64_t{max_type_size}, "a list holds 1 to 1,048,576: set high");
      bounded_type(field, FieldKind::natural, 0);
      return detail::size_type;
    case NETCORE_FIELD_KIND:
      demand(field.high < max_kinds, "a type has at most 64 kinds");
      return bounded_type(field, FieldKind::natural, 0);
    default: throw std::invalid_argument{std::to_string(field.type) + " is no type of field"};
  }
}

class MemberReader {
 public:
  MemberReader(std::size_t type_size, std::int64_t kinds, std::int64_t kind)
      : taken_(type_size), kinds_{kinds}, kind_{kind} {}

  std::vector<Member> read(Fields fields) {
    std::vector<Member> members = read_run(fields, 0);
    claim(members, 0);
    return members;
  }

  // The one that was being read when something was thrown.
  [[nodiscard]] const std::string& current() const { return current_; }

 private:
  std::vector<Member> read_run(Fields fields, int depth) {
    std::vector<Member> members;
    for (bool first = depth == 0; !fields.empty(); first = false) {
      const netcore_field& field = fields.front();
      Member member = read_one(field, first, depth);
      const std::size_t inner = field.type == NETCORE_FIELD_LIST ? field.members : 0;
      demand(inner < fields.size(), "fewer fields follow than it has members");
      member.element = read_run(fields.subspan(1, inner), depth + 1);
      if (field.kinds == 0 || (field.kinds >> kind_ & 1U) != 0) members.push_back(std::move(member));
      fields = fields.subspan(1 + inner);
    }
    return members;
  }

  Member read_one(const netcore_field& field, bool first, int depth) {
    current_ = field.name ? field.name : "";
    demand(depth > 0 || !current_.empty(), "it has no name");
    demand(kinds_ == max_kinds || field.kinds >> kinds_ == 0, "it is of a kind that the type does not have");
    Member member{current_, field.type, type_of_field(field), field.offset, field.size, audience_from(field.audience)};
    if (field.type == NETCORE_FIELD_KIND) {
      demand(first && field.kinds == 0 && !detail::is_private(member.audience), "a kind must be first, and for all");
      member.name = "kind";
    } else if (field.type == NETCORE_FIELD_LIST) {
      demand(field.members > 0 && field.stride > 0, "a list needs members and a stride");
      demand(depth < max_list_depth, "lists nest at most 8 deep");
      member.capacity = static_cast<std::size_t>(field.high);
      member.stride = field.stride;
    }
    return member;
  }

  void claim(const std::vector<Member>& members, std::uint64_t shift) {
    for (const Member& member : members) {
      if (!member.name.empty()) current_ = member.name;
      demand(shift + member.offset + member.size <= taken_.size(), "it reaches past the end of its struct");
      for (std::size_t byte = 0; byte < member.size; ++byte) {
        auto taken = taken_[static_cast<std::size_t>(shift) + member.offset + byte];
        demand(!taken, "it overlaps another field");
        taken = true;
      }
      demand(member.capacity == 0 || !member.element.empty(), "a list needs members in each kind that has it");
      for (std::uint64_t index = 0; index < member.capacity; ++index)
        claim(member.element, shift + index * member.stride);
    }
  }

  std::vector<bool> taken_;
  std::int64_t kinds_;
  std::int64_t kind_;
  std::string current_;
};

}  // namespace

std::vector<std::vector<Member>> read_members(const netcore_type& type, const std::string& type_name) {
  if (type.size > max_type_size) throw std::invalid_argument{type_name + " is larger than 1 MiB"};
  if (type.field_count > 0 && !type.fields) throw std::invalid_argument{"the fields of " + type_name + " are null"};
  const Fields fields{type.fields, type.field_count};
  const bool has_kinds = !fields.empty() && fields.front().type == NETCORE_FIELD_KIND;
  const std::int64_t count = has_kinds ? std::clamp<std::int64_t>(fields.front().high, 0, max_kinds - 1) + 1 : 1;

  std::vector<std::vector<Member>> kinds;
  for (std::int64_t kind = 0; kind < count; ++kind) {
    MemberReader reader{type.size, count, kind};
    try {
      kinds.push_back(reader.read(fields));
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument{type_name + " field \"" + reader.current() + "\": " + error.what()};
    }
  }
  return kinds;
}

}  // namespace netcore::c_api
