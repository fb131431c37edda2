#include "state_sync/delta.hpp"

#include <optional>

#include "wire/packing.hpp"

namespace netcore::detail {
namespace {

std::optional<std::int64_t> take_next(std::span<const std::int64_t>& baseline) {
  if (baseline.empty()) return std::nullopt;
  const std::int64_t old = baseline.front();
  baseline = baseline.subspan(1);
  return old;
}

// A narrow field is cheaper to send again than to describe.
bool sent_as_difference(const FieldType& type) {
  return type.kind != FieldKind::flag && type.kind != FieldKind::ranged && type.kind != FieldKind::presses;
}

// The low 32 bits say all about these, whatever the field in their place in the baseline was.
bool is_32_bits_wide(const FieldType& type) { return type.kind == FieldKind::fixed || type.kind == FieldKind::real32; }

void write_difference(BitWriter& out, const FieldType& type, std::int64_t old, std::int64_t value) {
  const std::uint64_t difference = static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(old);
  if (is_32_bits_wide(type)) {
    out.write_wide(zigzag(static_cast<std::int32_t>(difference)));
  } else {
    out.write_natural(zigzag(static_cast<std::int64_t>(difference)) - 1);
  }
}

std::int64_t read_difference(BitReader& in, const FieldType& type, std::int64_t old) {
  const std::int64_t difference = unzigzag(is_32_bits_wide(type) ? in.read_wide() : in.read_natural() + 1);
  const std::uint64_t sum = static_cast<std::uint64_t>(old) + static_cast<std::uint64_t>(difference);
  if (type.kind == FieldKind::fixed) return static_cast<std::int32_t>(sum);
  if (type.kind == FieldKind::real32) return static_cast<std::uint32_t>(sum);
  return static_cast<std::int64_t>(sum);
}

}  // namespace

bool DeltaSink::put_unchanged(std::int64_t value) {
  const std::optional<std::int64_t> old = take_next(baseline_);
  if (old) out_->write_flag(*old != value);
  changed_ |= old != value;
  return old == value;
}

void DeltaSink::put(const FieldType& type, std::int64_t value) {
  const std::span<const std::int64_t> before = baseline_;
  if (put_unchanged(value)) return;
  if (before.empty() || !sent_as_difference(type)) return write_field(*out_, type, value);
  check_before_saving(type, value);
  write_difference(*out_, type, before.front(), value);
}

void DeltaSink::put_word(std::uint64_t word, unsigned bits) {
  if (!put_unchanged(static_cast<std::int64_t>(word))) out_->write(word, bits);
}

std::int64_t DeltaSource::get(const FieldType& type) {
  const std::optional<std::int64_t> old = take_next(baseline_);
  if (old && !in_->read_flag()) return check_after_loading(type, *old);
  if (!old || !sent_as_difference(type)) return read_field(*in_, type);
  return check_after_loading(type, read_difference(*in_, type, *old));
}

std::uint64_t DeltaSource::get_word(unsigned bits) {
  const std::optional<std::int64_t> old = take_next(baseline_);
  return old && !in_->read_flag() ? static_cast<std::uint64_t>(*old) : in_->read(bits);
}

}  // namespace netcore::detail
