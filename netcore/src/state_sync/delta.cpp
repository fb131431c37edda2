#include "state_sync/delta.hpp"

#include "wire/packing.hpp"

namespace netcore::detail {
namespace {

using Field = SampleCursor::Field;

constexpr FieldType word_type{FieldKind::natural};

// A narrow field is cheaper to send again than to describe.
bool sent_as_difference(const FieldType& type) {
  constexpr std::uint64_t narrow = 255;
  return static_cast<std::uint64_t>(type.high) - static_cast<std::uint64_t>(type.low) > narrow;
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

bool Samples::add(const Record& fields, std::int64_t age) {
  if (count_ > 0 && (age > max_sample_age || fields.size() != records_[0]->size())) return false;
  records_.at(count_) = &fields;
  ages_.at(count_++) = age;
  return true;
}

SampleCursor::SampleCursor(const Samples& samples)
    : samples_{&samples}, size_{samples.count_ > 0 ? samples.records_[0]->size() : 0} {
  if (samples.count_ > 1) predictor_.emplace(std::span{samples.ages_}.first(samples.count_));
}

Field SampleCursor::next() {
  if (place_ == size_) return Field::unknown;
  bool moving = false;
  for (std::size_t sample = 0; sample < samples_->count_; ++sample) {
    values_[sample] = (*samples_->records_[sample])[place_];
    moving |= values_[sample] != values_[0];
  }
  ++place_;
  return moving ? Field::moving : Field::still;
}

DeltaSink::DeltaSink(const Samples& samples, Audience viewer, BitWriter& out, StillFields still)
    : cursor_{samples}, out_{&out}, still_{still} {
  clearance = viewer;
}

bool DeltaSink::put_unchanged(std::int64_t value) {
  const bool changed = value != cursor_.values()[0];
  if (still_ == StillFields::flagged) {
    out_->write_flag(changed);
  } else {
    failed_ |= changed;
  }
  return !changed;
}

void DeltaSink::put(const FieldType& type, std::int64_t value) {
  check_before_saving(type, value);
  const Field field = cursor_.next();
  if (field == Field::moving) return cursor_.predictor().write(*out_, type, cursor_.values(), value);
  if (field == Field::still && put_unchanged(value)) return;
  if (field == Field::unknown || !sent_as_difference(type)) return write_field(*out_, type, value);
  write_difference(*out_, type, cursor_.values()[0], value);
}

void DeltaSink::put_word(std::uint64_t word, unsigned bits) {
  const auto value = static_cast<std::int64_t>(word);
  const Field field = cursor_.next();
  if (field == Field::moving) return cursor_.predictor().write(*out_, word_type, cursor_.values(), value);
  if (field == Field::unknown || !put_unchanged(value)) out_->write(word, bits);
}

DeltaSource::DeltaSource(const Samples& samples, Audience viewer, BitReader& in, Record& fields, StillFields still)
    : cursor_{samples}, in_{&in}, fields_{&fields}, still_{still} {
  clearance = viewer;
}

std::int64_t DeltaSource::get(const FieldType& type) {
  return fields_->emplace_back(check_after_loading(type, read_unchecked(type)));
}

std::int64_t DeltaSource::read_unchecked(const FieldType& type) {
  const Field field = cursor_.next();
  if (field == Field::moving) return cursor_.predictor().read(*in_, type, cursor_.values());
  if (field == Field::still && is_unchanged()) return cursor_.values()[0];
  if (field == Field::unknown || !sent_as_difference(type)) return read_field(*in_, type);
  return read_difference(*in_, type, cursor_.values()[0]);
}

std::uint64_t DeltaSource::get_word(unsigned bits) {
  const Field field = cursor_.next();
  std::int64_t word = cursor_.values()[0];
  if (field == Field::moving) {
    word = cursor_.predictor().read(*in_, word_type, cursor_.values());
  } else if (field == Field::unknown || !is_unchanged()) {
    word = static_cast<std::int64_t>(in_->read(bits));
  }
  return static_cast<std::uint64_t>(fields_->emplace_back(word));
}

}  // namespace netcore::detail
