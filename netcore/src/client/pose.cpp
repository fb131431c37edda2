#include "client/pose.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "netcore/values.hpp"

namespace netcore::detail {
namespace {

using Quaternion = Rotation::Quaternion;

constexpr std::size_t rotation_fields = 4;

Quaternion times(Quaternion a, Quaternion b) {
  return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
          a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

// From three numbers, an axis times an angle, of which it takes a share.
Quaternion quaternion_at(const double* turn, double share = 1) {
  const double angle = std::hypot(turn[0], turn[1], turn[2]);
  const double scale = angle > 0 ? std::sin(share * angle / 2) / angle : 0;
  return {turn[0] * scale, turn[1] * scale, turn[2] * scale, std::cos(share * angle / 2)};
}

// The other way, with an angle of at most half a turn.
void put_turn(Quaternion rotation, double* turn) {
  const double sine = std::hypot(rotation.x, rotation.y, rotation.z);
  const double scale = sine > 0 ? std::copysign(2 * std::atan2(sine, std::abs(rotation.w)) / sine, rotation.w) : 0;
  std::ranges::copy(std::array{rotation.x * scale, rotation.y * scale, rotation.z * scale}, turn);
}

Quaternion share_of_arc(const double* from, const double* to, double share) {
  std::array<double, 3> arc{};
  put_turn(times(quaternion_at(to), quaternion_at(from, -1)), arc.data());
  return quaternion_at(arc.data(), share);
}

double short_way(double turns) { return std::remainder(turns, 1.0); }

double to_number(FieldKind kind, std::int32_t per_unit, std::int64_t field) {
  if (kind == FieldKind::real32) return std::bit_cast<float>(static_cast<std::uint32_t>(field));
  return kind == FieldKind::real64 ? std::bit_cast<double>(field) : static_cast<double>(field) / per_unit;
}

std::int64_t to_field(FieldKind kind, std::int32_t per_unit, double number) {
  switch (kind) {
    case FieldKind::real32: return std::bit_cast<std::uint32_t>(static_cast<float>(number));
    case FieldKind::real64: return std::bit_cast<std::int64_t>(number);
    case FieldKind::angle: return Angle::from_steps(std::llround(number * per_unit)).steps();
    default: return std::llround(std::clamp<double>(number * per_unit, INT32_MIN, INT32_MAX));
  }
}

// It refuses nothing. A prediction may hold a value outside its range, which `referee` would have put right.
class PoseSource final : public WordSource {
 public:
  explicit PoseSource(std::span<const std::int64_t> fields) : rest_{fields} {}

  std::int64_t get(const FieldType& type) override {
    if (rest_.empty()) fail_to_decode("the data ends too soon");
    const std::int64_t value = std::exchange(rest_, rest_.subspan(1)).front();
    return type.kind == FieldKind::quantized ? std::clamp(value, type.low, type.high) : value;
  }
  [[nodiscard]] std::size_t most_left() const override { return rest_.size() * 8; }

 private:
  std::uint64_t get_word(unsigned /*bits*/) override { return static_cast<std::uint64_t>(get({})); }

  std::span<const std::int64_t> rest_;
};

}  // namespace

class Pose::Sink final : public WordSink {
 public:
  explicit Sink(Pose& pose) : pose_{&pose} {}

  void put(const FieldType& type, std::int64_t value) override {
    pose_->fields_.push_back(value);
    pose_->kinds_.push_back(type.kind);
    if (type.teleports) pose_->teleports_ += value;
    switch (type.kind) {
      case FieldKind::real32:
      case FieldKind::real64:
      case FieldKind::quantized: return add_number(type.kind, type.per_unit, value);
      case FieldKind::fixed: return add_number(type.kind, Fixed::scale, value);
      case FieldKind::angle: return add_number(type.kind, Angle::per_turn, value);
      case FieldKind::rotation: return ++rotation_parts_ % 3 == 0 ? add_rotation() : void();
      default: return;
    }
  }

 private:
  void put_word(std::uint64_t word, unsigned /*bits*/) override {
    put({FieldKind::natural}, static_cast<std::int64_t>(word));
  }

  void add_channel(FieldKind kind, std::size_t fields, std::int32_t per_unit) {
    pose_->channels_.push_back({kind, static_cast<std::uint32_t>(pose_->fields_.size() - fields),
                                static_cast<std::uint32_t>(pose_->size()), per_unit});
  }

  void add_number(FieldKind kind, std::int32_t per_unit, std::int64_t value) {
    add_channel(kind, 1, per_unit);
    if (kind != FieldKind::angle) pose_->lines_.push_back(pose_->size());
    pose_->numbers_.push_back(to_number(kind, per_unit, value));
  }

  void add_rotation() {
    add_channel(FieldKind::rotation, rotation_fields, 1);
    Rotation rotation;
    PoseSource source{std::span{pose_->fields_}.last(rotation_fields)};
    loader(rotation)(source);
    pose_->numbers_.resize(pose_->size() + 3);
    put_turn(rotation.quaternion(), &pose_->numbers_[pose_->channels_.back().number]);
  }

  Pose* pose_;
  int rotation_parts_ = 0;
};

void Pose::read(const Simulation& world, EntityId id) {
  fields_.clear();
  kinds_.clear();
  channels_.clear();
  numbers_.clear();
  lines_.clear();
  teleports_ = 0;
  Sink sink{*this};
  world.save_part(id, sink);
}

void Pose::write(Simulation& world, EntityId id) {
  Record parts;
  for (const auto& [kind, field, at, per_unit] : channels_) {
    // Blending infinities gives no number, and the field is then left as it was.
    if (!std::isfinite(numbers_[at])) continue;
    if (kind == FieldKind::rotation) {
      RecordSink sink{parts};
      saver(Rotation::from_quaternion(quaternion_at(&numbers_[at])))(sink);
      std::ranges::copy(parts, &fields_[field]);
    } else {
      fields_[field] = to_field(kind, per_unit, numbers_[at]);
    }
  }
  PoseSource source{fields_};
  world.load_part(id, source);
}

void Pose::add_way_from(const Pose& from, double share, Offset& offset) const {
  for (const auto& [kind, field, at, per_unit] : channels_) {
    const double way = numbers_[at] - from.numbers_[at];
    if (kind == FieldKind::rotation) {
      put_turn(times(quaternion_at(&offset[at]), share_of_arc(&from.numbers_[at], &numbers_[at], share)), &offset[at]);
    } else {
      offset[at] = kind == FieldKind::angle ? short_way(offset[at] + share * short_way(way)) : offset[at] + share * way;
    }
  }
}

void Pose::move_by(const Offset& offset) {
  for (const auto& [kind, field, at, per_unit] : channels_) {
    if (kind == FieldKind::rotation) {
      put_turn(times(quaternion_at(&offset[at]), quaternion_at(&numbers_[at])), &numbers_[at]);
    } else {
      numbers_[at] += offset[at];
    }
  }
}

void Pose::blend_from(const Pose& from, double fraction) {
  for (const auto& [kind, field, at, per_unit] : channels_) {
    const double& start = from.numbers_[at];
    double& number = numbers_[at];
    if (kind == FieldKind::rotation) {
      put_turn(times(share_of_arc(&start, &number, fraction), quaternion_at(&start)), &number);
    } else {
      number = std::lerp(start, kind == FieldKind::angle ? start + short_way(number - start) : number, fraction);
    }
  }
}

bool Pose::is_jump(const Offset& offset, double distance) const {
  return std::ranges::any_of(channels_, [&](const Channel& channel) {
    const double way = offset[channel.number];
    const bool turns = channel.kind == FieldKind::angle || channel.kind == FieldKind::rotation;
    return !std::isfinite(way) || (!turns && std::abs(way) > distance);
  });
}

}  // namespace netcore::detail
