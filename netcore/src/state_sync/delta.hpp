// A value as its differences from a baseline: a flag for each field, and only what changed. Fields are matched by
// their place, so a value whose shape has changed still comes out exact. Past the baseline's end they are sent whole.
#pragma once

#include "wire/bits.hpp"
#include "wire/record.hpp"

namespace netcore::detail {

class DeltaSink final : public WordSink {
 public:
  DeltaSink(std::span<const std::int64_t> baseline, BitWriter& out) : baseline_{baseline}, out_{&out} {}

  void put(const FieldType& type, std::int64_t value) override;
  // Whether what was put differs from the baseline at all.
  [[nodiscard]] bool changed() const { return changed_ || !baseline_.empty(); }

 private:
  void put_word(std::uint64_t word, unsigned bits) override;
  // Says whether the next field keeps its old value.
  bool put_unchanged(std::int64_t value);

  std::span<const std::int64_t> baseline_;
  BitWriter* out_;
  bool changed_ = false;
};

class DeltaSource final : public WordSource {
 public:
  DeltaSource(std::span<const std::int64_t> baseline, BitReader& in) : baseline_{baseline}, in_{&in} {}

  std::int64_t get(const FieldType& type) override;
  [[nodiscard]] std::size_t most_left() const override { return in_->left() + baseline_.size() * 8; }

 private:
  std::uint64_t get_word(unsigned bits) override;

  std::span<const std::int64_t> baseline_;
  BitReader* in_;
};

}  // namespace netcore::detail
