#include "client/pose.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace netcore::detail {
namespace {

constexpr double fixed_one = 65536;

bool is_smooth(FieldKind kind) {
  return kind == FieldKind::fixed || kind == FieldKind::real32 || kind == FieldKind::real64;
}

double to_number(FieldKind kind, std::int64_t field) {
  if (kind == FieldKind::fixed) return static_cast<double>(field) / fixed_one;
  if (kind == FieldKind::real32) return std::bit_cast<float>(static_cast<std::uint32_t>(field));
  return std::bit_cast<double>(field);
}

std::int64_t to_field(FieldKind kind, double number) {
  if (kind == FieldKind::fixed) return std::llround(std::clamp<double>(number * fixed_one, INT32_MIN, INT32_MAX));
  if (kind == FieldKind::real32) return std::bit_cast<std::uint32_t>(static_cast<float>(number));
  return std::bit_cast<std::int64_t>(number);
}

}  // namespace

void Pose::read(const Simulation& world, EntityId id) {
  RecordSink sink{fields_, &kinds_};
  world.save_part(id, sink);
  numbers.clear();
  for (std::size_t field = 0; field < fields_.size(); ++field) {
    if (is_smooth(kinds_[field])) numbers.push_back(to_number(kinds_[field], fields_[field]));
  }
}

void Pose::write(Simulation& world, EntityId id) {
  auto number = numbers.begin();
  for (std::size_t field = 0; field < fields_.size(); ++field) {
    if (!is_smooth(kinds_[field])) continue;
    // Blending infinities gives no number, and the field is then left as it was.
    if (std::isfinite(*number)) fields_[field] = to_field(kinds_[field], *number);
    ++number;
  }
  RecordSource source{fields_};
  world.load_part(id, source);
}

}  // namespace netcore::detail
