// A part, coded against its samples. Fields are matched by their place, so a value whose shape has changed still comes
// out exact. Those past the samples' end are sent whole.
#pragma once

#include <array>
#include <optional>

#include "state_sync/field_predictor.hpp"
#include "wire/bits.hpp"
#include "wire/record.hpp"

namespace netcore::detail {

// What the client holds of a part, each value coasted to the present. With none, the part is coded whole.
class Samples {
 public:
  Samples() = default;
  explicit Samples(const Record& newest) { add(newest, 1); }

  // Newest first, by reference. False, and no older one may follow, if it is of no use: too old, or of another shape.
  bool add(const Record& fields, std::int64_t age);
  [[nodiscard]] std::size_t size() const { return count_; }

 private:
  friend class SampleCursor;

  std::array<const Record*, max_samples> records_{};
  FieldPredictor::Values ages_{};
  std::size_t count_ = 0;
};

// Goes through the samples field by field.
class SampleCursor {
 public:
  enum class Field : std::uint8_t { unknown, still, moving };

  explicit SampleCursor(const Samples& samples);

  Field next();
  [[nodiscard]] const FieldPredictor::Values& values() const { return values_; }
  [[nodiscard]] const FieldPredictor& predictor() const { return *predictor_; }
  [[nodiscard]] std::size_t left() const { return size_ - place_; }

 private:
  const Samples* samples_;
  std::optional<FieldPredictor> predictor_;
  std::size_t size_;
  std::size_t place_ = 0;
  FieldPredictor::Values values_{};
};

// What is written for a field that is the same in all the samples.
enum class StillFields : std::uint8_t {
  flagged,  // whether it has changed, and then how
  omitted,  // nothing: most moving things keep changing the same fields
};

class DeltaSink final : public WordSink {
 public:
  DeltaSink(const Samples& samples, Audience viewer, BitWriter& out, StillFields still = StillFields::flagged);

  void put(const FieldType& type, std::int64_t value) override;
  // Whether a field that was omitted has changed, so that what was written is of no use.
  [[nodiscard]] bool failed() const { return failed_; }

 private:
  void put_word(std::uint64_t word, unsigned bits) override;
  // Whether a still field keeps its value.
  bool put_unchanged(std::int64_t value);

  SampleCursor cursor_;
  BitWriter* out_;
  StillFields still_;
  bool failed_ = false;
};

// It also appends each field that it reads to `fields`.
class DeltaSource final : public WordSource {
 public:
  DeltaSource(const Samples& samples, Audience viewer, BitReader& in, Record& fields,
              StillFields still = StillFields::flagged);

  std::int64_t get(const FieldType& type) override;
  [[nodiscard]] std::size_t most_left() const override { return in_->left() + cursor_.left() * 8; }

 private:
  std::uint64_t get_word(unsigned bits) override;
  std::int64_t read_unchecked(const FieldType& type);
  bool is_unchanged() { return still_ == StillFields::omitted || !in_->read_flag(); }

  SampleCursor cursor_;
  BitReader* in_;
  Record* fields_;
  StillFields still_;
};

}  // namespace netcore::detail
